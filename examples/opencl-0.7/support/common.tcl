# The set-up that the scripts share: a context for the default device of the first platform.

package require vectcl
package require opencl

set platform [opencl::getPlatformID 1]
set device [opencl::getDeviceID $platform default 1]
set context [opencl::createContext $device $platform]

# Sets a variable for each of the script's arguments, or prints the usage and exits.
proc arguments {args} {
    if {[llength $::argv] != [llength $args]} {
        puts stderr "usage: tclsh [file tail $::argv0] $args"
        exit 2
    }
    uplevel 1 [list lassign $::argv {*}$args]
}

# Builds a program from a file of OpenCL C beside the running script.
proc build_program {name} {
    set file [open [file join [file dirname [info script]] $name]]
    set program [opencl::createProgramWithSource $::context [read $file]]
    close $file
    $program build
    return $program
}

proc close_handles {args} {
    foreach handle $args {
        $handle close
    }
}

proc close_device {} {
    close_handles $::context $::device $::platform
}
