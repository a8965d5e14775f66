# Runs the cases that oracle.py makes, and has it judge the results.

package require pinion

namespace eval ::oracle {
    variable channel [start_numpy [project_file tests differential oracle.py]]

    # What `pinion::configure -disable` can turn off.
    variable mechanisms {fusion inlining masks numbers rows cache replay}
}

# A script and its vprocs run here.
namespace eval ::oracle::script {}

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

# An outcome is a dict of the results' names, their values as the judge takes them, the failure's
# code and trace, and its message.
proc ::oracle::Outcome {variables {failure {}} {message {}}} {
    set fields {}
    foreach array [dict values $variables] {
        lappend fields [pinion::dtype $array] [pinion::shape $array] \
            [binary encode base64 [pinion::tobytes $array]]
    }
    dict create names [dict keys $variables] fields $fields failure $failure message $message
}

proc ::oracle::RunProgram {case inputs} {
    set program [join [dict get $case statements] \n]
    append program "\nlist([join [dict get $case results] ,])"
    set variables {}
    set values [Evaluate $program $inputs [dict get $case is_procedure]]
    foreach name [dict get $case results] value $values {
        dict set variables $name $value
    }
    Outcome $variables
}

# The lines and vprocs that an error passed through, from the inside out.
proc ::oracle::Trace {error_info} {
    set pattern {^    \((?:vexpr line (\d+)|(?:procedure|calling) "(?:[\w:]*::)?(f\d+)")}
    set trace {}
    foreach {- line name} [regexp -all -inline -line $pattern $error_info] {
        if {$name eq "" || $name ne [lindex $trace end]} {
            lappend trace $line$name
        }
    }
    return $trace
}

proc ::oracle::RunScript {case inputs} {
    foreach procedure [dict get $case procedures] {
        lassign $procedure name parameters lines
        pinion::vproc ::oracle::script::$name $parameters [join $lines \n]
    }
    # A script's own variables are a letter and a number.
    set body {
        catch {pinion::vexpr $script} message options
        set variables {}
        foreach name [info locals {?[0-9]*}] {
            dict set variables $name [set $name]
        }
        list $variables $message $options
    }
    lassign [apply [list [list script {*}[dict keys $inputs]] $body ::oracle::script] \
        [join [dict get $case statements] \n] {*}[dict values $inputs]] variables message options

    set ordered {}
    foreach name [dict get $case results] {
        if {[dict exists $variables $name]} {
            dict set ordered $name {}
        }
    }
    set variables [dict merge $ordered $variables]
    if {[dict get $options -code] == 0} {
        return [Outcome $variables]
    }
    set failure [list [dict get $options -errorcode] [Trace [dict get $options -errorinfo]]]
    Outcome $variables $failure $message
}

proc ::oracle::Judge {case outcome} {
    dict with outcome {}
    if {$failure ne [list {*}[dict get $case failure]]} {
        return [list "the failure is {$failure}, not {[dict get $case failure]}: $message"]
    }
    if {$names ne [list {*}[dict get $case results]]} {
        return [list "the variables are {$names}, not {[join [dict get $case results]]}"]
    }
    Ask judge {*}$fields
}

proc ::oracle::Unrefused {case where} {
    set faults {}
    foreach expression [dict get $case refused] {
        if {![info exists inputs]} {
            set inputs [Inputs $case $where]
        }
        try {
            Evaluate $expression $inputs
            lappend faults "$expression is not refused"
        } trap {PINION VALUE} {} {} trap {PINION ARITH} {} {}
    }
    return $faults
}

# Runs the case once with each list of mechanisms turned off, until a run has faults.
proc ::oracle::Faults {case where variants} {
    set run [expr {[dict get $case leaves_variables] ? "RunScript" : "RunProgram"}]
    foreach disabled $variants {
        pinion::configure -disable $disabled
        try {
            set outcome [$run $case [Inputs $case $where]]
            if {![info exists first]} {
                set first $outcome
                set faults [list {*}[Judge $case $outcome] {*}[Unrefused $case $where]]
            } elseif {[dict get $outcome message] ne [dict get $first message]} {
                set faults [list "the message is {[dict get $outcome message]},\
                    not {[dict get $first message]}"]
            } elseif {$outcome ne $first} {
                set faults [Judge $case $outcome]
            }
        } on error message {
            set faults [list "error: $message"]
        }
        if {[llength $faults] > 0} {
            return [lmap fault $faults {string cat "with -disable {$disabled}, " $fault}]
        }
    }
}

proc ::oracle::Check {case where variants} {
    set limit [pinion::configure -hostlimit]
    set disabled [pinion::configure -disable]
    try {
        pinion::configure -hostlimit \
            [expr {$where eq "host" ? 1 << 62 : [dict get $case host_limit]}]
        Faults $case $where $variants
    } finally {
        pinion::configure -hostlimit $limit
        pinion::configure -disable $disabled
    }
}

# What is wrong with one case on the "host" or the "device", a line for each fault.
proc ::oracle::check {where family argument} {
    join [Check [Ask case $family $argument] $where {{}}] \n
}

# The same for `count` random cases. Each has its own seed: `seed`, and those that follow it. Each
# runs with every mechanism, without one of them, and with none.
proc ::oracle::check_random {where family seed count} {
    variable mechanisms
    set reports {}
    for {set end [expr {$seed + $count}]} {$seed < $end && [llength $reports] < 5} {incr seed} {
        set case [Ask case $family $seed]
        set one [lindex $mechanisms [expr {$seed % [llength $mechanisms]}]]
        set faults [Check $case $where [list {} $one $mechanisms]]
        if {[llength $faults] > 0} {
            lappend reports [join [list {*}$faults "in $family $seed:" \
                {*}[dict get $case listing]] \n]
        }
    }
    join $reports \n\n
}

# The same on the device of a new process, which `launcher` starts. It must launch some kernel.
proc ::oracle::check_in_process {launcher family seed count} {
    set script [join [list \
        [list source [project_file tests support setup.tcl]] \
        [list source [project_file tests differential oracle.tcl]] \
        "puts -nonewline \[oracle::check_random device $family $seed $count\]" \
        "if {$count > 0 && \[dict get \[pinion::stats\] launches\] == 0} {puts {no launches}}"] \n]
    exec {*}$launcher [interpreter] << $script 2>@1
}

# The value of the environment variable PINION_TEST_`name`.
proc ::oracle::setting {name default} {
    expr {[info exists ::env(PINION_TEST_$name)] ? $::env(PINION_TEST_$name) : $default}
}
