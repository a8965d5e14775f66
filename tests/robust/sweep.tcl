# Makes each OpenCL call of a scenario fail in turn, and judges what trial.tcl reports.

namespace eval ::sweep {
    # How many calls fail, and with what status. Pinion tries again after the second; the third is
    # a device that stays out of order until the step ends.
    variable manners {
        OUT_OF_RESOURCES {1 -5}
        MEM_OBJECT_ALLOCATION_FAILURE {1 -4}
        OUT_OF_HOST_MEMORY {1000000 -6}
    }

    # The failures of all sweeps, by function and by outcome.
    variable functions {}
    variable outcomes {errors 0 recoveries 0}

    variable child ""
    # The references that the child held after its last trial, by kind.
    variable held {}
}

# Gives the problems. `launch` is a command that starts a child for the scenario.
proc ::sweep::run {scenario launch} {
    variable manners
    variable child
    set problems {}
    try {
        set healthy [WarmUp $scenario $launch]
        foreach call [CallsToFail $healthy] {
            dict for {status fault} $manners {
                if {[dict get $scenario -fresh]} {
                    Start $launch
                    variable held [dict get $healthy held]
                } elseif {$child ni [chan names]} {
                    WarmUp $scenario $launch
                }
                try {
                    set found [Judge [ask $child [list trial $scenario "$call $fault"]] $status]
                } trap {CHILD ENDED} message {
                    set found [list $message]
                }
                set place "[lindex [dict get $healthy calls] $call-1] (call $call, $status)"
                lappend problems {*}[lmap problem $found {string cat $place ": " $problem}]
            }
        }
    } finally {
        Stop
    }
    return $problems
}

proc ::sweep::Start {launch} {
    Stop
    variable child [{*}$launch]
    ask $child [list source [project_file tests robust trial.tcl]]
}

proc ::sweep::Stop {} {
    variable child
    if {$child in [chan names] && [set ending [end_child $child]] ne "ok"} {
        error "the child's exit gave $ending"
    }
    set child ""
}

# Trials with no failure make the contexts, which stay for good, and fill the caches. Gives the
# report of one that has the calls of those to come.
proc ::sweep::WarmUp {scenario launch} {
    variable child
    variable held
    Start $launch
    foreach round [expr {[dict get $scenario -fresh] ? 1 : {1 2}}] {
        set report [ask $child [list trial $scenario {0 0 0}]]
        set held [dict get $report held]
        if {[dict get $report problems] ne "" || [dict remove $held context] ne ""} {
            error "with no failure: [dict get $report problems], and it holds {$held}"
        }
    }
    return $report
}

# The quick form takes only the first call of each function in each step.
proc ::sweep::CallsToFail {report} {
    set seen {}
    lmap function [dict get $report calls] {
        incr call
        if {$call - 1 in [dict get $report step_ends]} {
            set seen {}
        }
        if {$function in $seen && ![testConstraint long]} {
            continue
        }
        lappend seen $function
        set call
    }
}

proc ::sweep::Judge {report status} {
    variable functions
    variable outcomes
    set failed [dict get $report failed]
    set problems [dict get $report problems]
    # How often events are polled varies, so a trial may end before its call comes.
    if {$failed ne ""} {
        dict incr functions [lindex $failed 0]
        dict incr outcomes [expr {[dict get $report errors] ne "" ? "errors" : "recoveries"}]
    }
    foreach code [dict get $report errors] {
        if {![NamesCause $code $status $failed]} {
            lappend problems "the error code is {$code}"
        }
    }
    concat $problems [Leaks [dict get $report held] $failed]
}

proc ::sweep::NamesCause {code status failed} {
    # These give a null pointer, and no status.
    set mute {clSVMAlloc clGetExtensionFunctionAddressForPlatform}
    expr {$code eq "PINION MEMORY" || [string match "OPENCL $status cl*" $code] ||
          [lindex $failed 0] in $mute && [string match "OPENCL * cl*" $code]}
}

proc ::sweep::Leaks {now failed} {
    variable held
    set before $held
    set held $now
    # What the driver refuses to unmap goes with its memory.
    if {[lsearch $failed *Unmap*] >= 0} {
        dict unset now mapping
    }
    lmap {kind count} $now {
        if {[dict exists $before $kind] && $count <= [dict get $before $kind]} {
            continue
        }
        string cat "more is held: " $kind
    }
}
