# For the tests of the language, of array values and of fusion.

package require pinion
namespace import pinion::*

# Runs a program with no variables but its own.
proc evaluate {program} {
    vexpr $program
}

# The error code of a script, or "ok".
proc code_of {script} {
    if {[catch {uplevel 1 $script} - options] == 1} {
        return [dict get $options -errorcode]
    }
    return ok
}

# Makes a test of each row of description, program and value.
proc test_programs {prefix rows} {
    foreach {description program value} $rows {
        test $prefix.[incr number] $description -body [list evaluate $program] -result $value
    }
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
