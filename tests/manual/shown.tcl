# Runs examples at the global level, and compares what they print with what their comments show.
# Prints a line for each fault.

namespace eval ::example {
    variable checked 0

    # The results in the current block's comments that no `puts` has reached yet, by their place.
    variable unreached {}
}

rename puts ::example::Report

# What an example prints is of interest only where a comment shows it.
proc puts {args} {
    if {[llength $args] > 1 && [lindex $args end-1] ni {stdout -nonewline}} {
        tailcall ::example::Report {*}$args
    }
}

# Stands in for a `puts` that has a comment. In the comment, "..." is any text.
proc ::example::shows {place expected actual} {
    variable checked
    variable unreached
    incr checked
    dict unset unreached $place
    if {![string match [string map {... * * \\* ? \\? [ \\[ \\ \\\\} $expected] $actual]} {
        Report "$place: shows \"$expected\", but prints \"$actual\""
    }
}

proc ::example::WithChecks {page number code} {
    variable unreached
    set lines [lmap line [split $code \n] {
        set place $page:$number
        incr number
        if {[regexp {^\s*puts (.*\S)\s+;# (.*)$} $line -> argument expected]} {
            dict set unreached $place $expected
            set line "[list ::example::shows $place $expected] $argument"
        } elseif {[regexp {\S\s+;?# -?[\d\{]} $line]} {
            Report "$place: a result is checked only in a comment after puts"
        }
        set line
    }]
    join $lines \n
}

# `page` and `line` say where the code starts.
proc ::example::run {page line code} {
    variable unreached {}
    if {[catch {uplevel #0 [WithChecks $page $line $code]} message]} {
        Report "$page:$line: $message"
        return
    }
    foreach place [dict keys $unreached] {
        Report "$place: this line never ran"
    }
}
