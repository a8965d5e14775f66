apply {{folder} {
    # Gives the script that installs a package from the shared library and sources its files.
    set loader {{folder package version files} {
        load [file join $folder libpinion[info sharedlibextension]] Pinion
        ::pinion::internal::install $package
        foreach file $files {
            uplevel #0 [list source -encoding utf-8 [file join $folder $file]]
        }
        package provide $package $version
    }}

    # VecTcl's own 0.3 outranks 0.3a0, so the stand-in yields wherever that is installed.
    foreach {package version files} {
        pinion 0.1 {}
        opencl 0.8 {opencl.tcl}
        vectcl 0.3a0 {}
        pinion::gl 0.1 {}
        pinion::tk 0.1 {
            tk/layout.tcl tk/viewer.tcl tk/viewport.tcl tk/picture.tcl tk/plot.tcl tk/controls.tcl
        }
    } {
        package ifneeded $package $version [list apply $loader $folder $package $version $files]
    }
    if {[file exists [file join $folder libpinion_mpi[info sharedlibextension]]]} {
        package ifneeded pinion::mpi 0.1 [list apply $loader $folder pinion::mpi 0.1 mpi.tcl]
    }
    package ifneeded TclOpenCL 0.2 \
        [list source -encoding utf-8 [file join $folder tclopencl package.tcl]]
}} $dir
