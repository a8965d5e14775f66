# Ways to run a script and observe it. The processes that tests start can source this too, since it
# needs no tcltest.

# The error code of a script, or "ok".
proc code_of {script} {
    if {[catch {uplevel 1 $script} - options] == 1} {
        return [dict get $options -errorcode]
    }
    return ok
}

# The same without PINION, or "no error".
proc cause_of {script} {
    set code [uplevel 1 [list code_of $script]]
    expr {$code eq "ok" ? "no error" : [lrange $code 1 end]}
}

# How much a script adds to some of the counts of `pinion::stats`.
proc added {counts script} {
    set before [pinion::stats]
    uplevel 1 $script
    set after [pinion::stats]
    lmap count $counts {expr {[dict get $after $count] - [dict get $before $count]}}
}

# Runs a script with other values for options of `pinion::configure`.
proc with_settings {settings script} {
    set saved [pinion::configure]
    pinion::configure {*}$settings
    try {
        uplevel 1 $script
    } finally {
        pinion::configure {*}$saved
    }
}

# Runs a script on the host evaluator, which builds no kernel.
proc on_host {script} {
    uplevel 1 [list with_settings [list -hostlimit [expr {1 << 62}]] $script]
}

# How many elements a script has `printed` as text or `read` from lists, or items `compared`.
proc converted {counts script} {
    set before [pinion::internal::conversions]
    uplevel 1 $script
    set after [pinion::internal::conversions]
    tcl::mathop::+ {*}[lmap count $counts {
        expr {[dict get $after $count] - [dict get $before $count]}
    }]
}
