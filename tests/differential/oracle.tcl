# Runs the cases that oracle.py makes, and has it judge the results.

package require pinion

namespace eval ::oracle {
    variable channel [start_numpy [project_file tests differential oracle.py]]
}

proc ::oracle::Ask {args} {
    variable channel
    puts $channel [join $args \t]
    if {[gets $channel answer] < 0} {
        error "NumPy did not answer"
    }
    return $answer
}

# The case's inputs, as a dict of arrays.
proc ::oracle::Inputs {case where} {
    set arrays {}
    foreach input [dict get $case inputs] {
        lassign $input name type shape text
        set array [pinion::frombytes [binary decode base64 $text] $type {*}$shape]
        if {$shape eq ""} {
            set array [pinion::squeeze $array]
        }
        if {$where eq "device" && $name in [dict get $case resident]} {
            set array [pinion::to_device $array]
        }
        dict set arrays $name $array
    }
    return $arrays
}

# Runs a `vexpr` program in a scope that has only the inputs.
proc ::oracle::Evaluate {program inputs {is_procedure 0}} {
    if {$is_procedure} {
        pinion::vproc ::oracle::Procedure [dict keys $inputs] $program
    } else {
        proc Procedure [dict keys $inputs] [list pinion::vexpr $program]
    }
    Procedure {*}[dict values $inputs]
}

proc ::oracle::Faults {case where} {
    set inputs [Inputs $case $where]
    set program [join [dict get $case statements] \n]
    append program "\nlist([join [dict get $case results] ,])"
    set fields {}
    foreach array [Evaluate $program $inputs [dict get $case is_procedure]] {
        lappend fields [pinion::dtype $array] [pinion::shape $array] \
            [binary encode base64 [pinion::tobytes $array]]
    }
    set faults [Ask judge {*}$fields]
    foreach expression [dict get $case refused] {
        try {
            Evaluate $expression $inputs
            lappend faults "$expression is not refused"
        } trap {PINION VALUE} {} {} trap {PINION ARITH} {} {}
    }
    return $faults
}

# What is wrong with one case on the "host" or the "device", a line for each fault.
proc ::oracle::check {where family argument} {
    set case [Ask case $family $argument]
    set saved [pinion::configure -hostlimit]
    try {
        pinion::configure -hostlimit \
            [expr {$where eq "host" ? 1 << 62 : [dict get $case host_limit]}]
        set faults [Faults $case $where]
    } on error message {
        set faults [list "error: $message"]
    } finally {
        pinion::configure -hostlimit $saved
    }
    if {$family eq "program" && [llength $faults] > 0} {
        set inputs [lmap input [dict get $case inputs] {lrange $input 0 2}]
        lappend faults "in program $argument, with $inputs:" {*}[dict get $case statements]
    }
    join $faults \n
}

# The same for `count` random programs. Each has its own seed: `seed`, and those that follow it.
proc ::oracle::check_programs {where seed count} {
    set reports {}
    for {set i 0} {$i < $count && [llength $reports] < 5} {incr i} {
        if {[set report [check $where program [expr {$seed + $i}]]] ne ""} {
            lappend reports $report
        }
    }
    join $reports \n\n
}

# The value of the environment variable PINION_TEST_`name`.
proc ::oracle::setting {name default} {
    expr {[info exists ::env(PINION_TEST_$name)] ? $::env(PINION_TEST_$name) : $default}
}
