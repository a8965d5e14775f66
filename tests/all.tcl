# Runs the test files, each in a process of its own.

set usage {Usage: tclsh tests/all.tcl ?option value ...? ?pattern ...?

A pattern is a glob that may match any part of a file's path, such as "io/" or "png".

    -jobs count         how many files run at once; by default, one for each core
    -timeout seconds    how long one file may run; by default, 600
    -build path         test the build in this folder; by default, build/
    -skip pattern       leave out the runs whose names match, such as "Oclgrind"; may be repeated
    -only pattern       leave out the runs whose names do not match; may be repeated
    -preload library    load this into each run, ahead of the OpenCL driver
    -tclsh program      run each file with this, such as the Tcl of a cross build
    -folder path        run the files that match path/*/*.test instead of Pinion's own}

set tests [file dirname [file normalize [info script]]]
source [file join $tests support runner.tcl]

proc refuse {message} {
    puts stderr "$message\n\n$::usage"
    exit 2
}

set options [dict create -jobs [exec nproc] -timeout 600 -folder $tests -skip {} -only {} \
    -preload {} -tclsh [info nameofexecutable] -build [file join [file dirname $tests] build]]
while {[string match -* [lindex $argv 0]]} {
    set argv [lassign $argv option value]
    if {$option in {-h -help --help}} {
        puts $usage
        exit
    } elseif {![dict exists $options $option]} {
        refuse "bad option \"$option\""
    } elseif {$option in {-jobs -timeout} && ![regexp {^[1-9][0-9]*$} $value]} {
        refuse "bad $option \"$value\": must be a whole number, 1 or more"
    }
    dict [expr {$option in {-skip -only} ? "lappend" : "set"}] options $option $value
}

set files [runner::find_files [dict get $options -folder] $argv]
if {[llength $files] == 0} {
    refuse "no test file matches \"$argv\""
}
exit [expr {![runner::run $files $options]}]
