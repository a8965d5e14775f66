apply {{folder} {
    # Each major version of Tcl has a library of its own.
    set name [expr {[package vsatisfies [package provide Tcl] 9-] ? "libtcl9pinion" : "libpinion"}]
    set library [file join $folder $name[info sharedlibextension]]
    if {![file exists $library]} {
        return
    }

    # Installs a package from the shared library and sources its files.
    set loader {{library package version files} {
        # The archive has an OpenCL loader for the systems that lack one.
        set spare [file join [file dirname $library] opencl libspare.so]
        if {[file exists $spare] && [catch {load $library Pinion}]} {
            load $spare Spare
        }
        load $library Pinion
        ::pinion::internal::install $package
        foreach file $files {
            uplevel #0 [list source -encoding utf-8 [file join [file dirname $library] $file]]
        }
        package provide $package $version
    }}

    # VecTcl's own 0.3 outranks 0.3a0, so the stand-in yields wherever that is installed.
    foreach {package version files} {
        pinion 0.2 {}
        opencl 0.8 {opencl.tcl}
        vectcl 0.3a0 {}
        pinion::gl 0.2 {}
        pinion::mpi 0.2 {mpi.tcl}
        pinion::tk 0.2 {
            tk/viewer.tcl tk/actions.tcl tk/options.tcl tk/layout.tcl tk/viewport.tcl tk/hand.tcl
            tk/scene.tcl tk/picture.tcl tk/plot.tcl tk/mixer.tcl tk/overlays.tcl tk/snapshot.tcl
            tk/shapes.tcl tk/sketch.tcl tk/widgets.tcl tk/controls.tcl tk/channel_bar.tcl
            tk/histogram.tcl tk/plot_window.tcl
        }
    } {
        package ifneeded $package $version [list apply $loader $library $package $version $files]
    }
    package ifneeded pinion::internal::fit 0.2 \
        [list source -encoding utf-8 [file join $folder fit.tcl]]
    package ifneeded pinion::internal::help 0.2 \
        [list source -encoding utf-8 [file join $folder help command.tcl]]
    package ifneeded TclOpenCL 0.2 \
        [list source -encoding utf-8 [file join $folder tclopencl package.tcl]]
}} $dir
