source [file join [file dirname [info script]] .. support setup.tcl]

# The records of cases.tcl, without the comments between them.
proc read_cases {} {
    set channel [open [project_file tests conformance cases.tcl]]
    regsub -all -line {^#.*$} [read $channel] {} cases
    close $channel
    return $cases
}

# Half of the cases. Those of one topic stay together, because they share kernels.
proc half_of_cases {half} {
    set topics {}
    foreach case [read_cases] {
        dict lappend topics [lindex [split [lindex $case 0] .] 0] $case
    }
    concat {*}[lmap {first second} [dict values $topics] {lindex [list $first $second] $half}]
}

proc run_on_device {path} {
    set runner [project_file tests conformance run.tcl]
    string trim [run_script $runner [list $path] {PINION_HOST_LIMIT 0}]
}

proc test_half {half} {
    set cases [half_of_cases $half]
    set path [makeFile [join [lmap case $cases {list $case}] \n] half$half.tcl]
    test device-$half {the cases pass with every array operation on the device} \
        -body [list run_on_device $path] -result "passed [llength $cases] of [llength $cases]"
    removeFile half$half.tcl
}
