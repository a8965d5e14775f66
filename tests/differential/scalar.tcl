# Compares what scalar_programs.py writes with its model.

source [file join [file dirname [info script]] .. support setup.tcl]
package require pinion
namespace import pinion::*

set python [find_python struct]
testConstraint python [expr {$python ne ""}]

proc cases {kind first count} {
    if {[info exists ::env(PINION_TEST_SEED)]} {
        incr first $::env(PINION_TEST_SEED)
    }
    exec $::python -B [project_file tests differential scalar_programs.py] $kind $first $count
}

proc is_same_number {expected actual} {
    if {[string is entier -strict $expected] || [string is entier -strict $actual]} {
        return [string equal $expected $actual]
    }
    if {[string match *NaN* $expected] || [string match *NaN* $actual]} {
        return [expr {[string match *NaN* $expected] && [string match *NaN* $actual]}]
    }
    string equal [binary format Q $expected] [binary format Q $actual]
}

# The model spells an array as its type and then its elements.
proc is_same_value {expected actual} {
    if {[llength $expected] == 1} {
        return [is_same_number $expected $actual]
    }
    set numbers [lassign $expected type]
    if {[pinion::dtype $actual] ne $type} {
        return 0
    }
    foreach number $numbers element [pinion::tolist $actual] {
        if {![is_same_number $number $element]} {
            return 0
        }
    }
    return 1
}

proc set_up {case} {
    foreach {name body} [dict get $case vprocs] {
        vproc ::$name {p q} $body
    }
    foreach {name value} [dict get $case before] {
        if {[llength $value] > 1} {
            set value [pinion::to_host [pinion::cast [lrange $value 1 end] [lindex $value 0]]]
        }
        uplevel 1 [list set $name $value]
    }
}

# Gives what differs from the model, and puts the error's message in the caller's `message`.
proc run_loop {case} {
    upvar 1 message message
    set_up $case
    set error {}
    if {[catch {vexpr [dict get $case program]} message options]} {
        set lines [regexp -all -inline {vexpr line (\d+)} [dict get $options -errorinfo]]
        set error [list [lindex [dict get $options -errorcode] 2] [lindex $lines end]]
    }
    if {$error ne [dict get $case error]} {
        return "the error is {$error}: $message"
    }
    foreach {name expected} [dict get $case after] {
        if {![info exists $name] || ![is_same_value $expected [set $name]]} {
            return "$name is not $expected"
        }
    }
}

# Gives the cases that differ from the model, or in their message from the statements run one by one.
proc check_loops {cases args} {
    set saved [pinion::configure]
    set faults {}
    foreach case $cases {
        pinion::configure -disable loops -hostlimit 1000000
        set fault [run_loop $case]
        set walked $message
        pinion::configure -disable {} {*}$args
        if {$fault eq ""} {
            set fault [run_loop $case]
        }
        if {$fault ne "" || $message ne $walked} {
            lappend faults "seed [dict get $case seed]: $fault {$walked} {$message}"
        }
    }
    pinion::configure {*}$saved
    join $faults \n
}

# The function's results have one type, which is real if any of them may be.
proc run_function {case program} {
    set_up $case
    set error {}
    if {[catch {vexpr [string map [list F [dict get $case function]] $program]} result options]} {
        # A function that fails whatever it is given names no element.
        set position 0
        regexp {^(?:at element|where i =) (\d+)} $result -> position
        set error [list [lindex [dict get $options -errorcode] 2] $position]
    }
    if {$error ne [dict get $case error]} {
        return "the error is {$error}: $result"
    }
    if {$error ne ""} {
        return
    }
    set is_real [expr {[pinion::dtype $result] eq "float64"}]
    foreach expected [dict get $case results] actual [pinion::tolist $result] {
        if {$is_real && [string is entier $expected]} {
            set expected [vexpr {double(expected)}]
        }
        if {![is_same_number $expected $actual]} {
            return "$result is not [dict get $case results]"
        }
    }
}

set each_program {each(F, x, y)}
set parfor_program {z = zeros(8, type="int64"); parfor i=0:7 {z[i] = F(x[i], y[i])}; z}

proc check_functions {cases program} {
    set faults {}
    foreach case $cases {
        set fault [run_function $case $program]
        if {$fault ne ""} {
            lappend faults "seed [dict get $case seed]: $fault"
        }
    }
    join $faults \n
}
