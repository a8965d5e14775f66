# pinion::help. Its first call loads this file.

source -encoding utf-8 [file join [file dirname [info script]] entries.tcl]
source -encoding utf-8 [file join [file dirname [info script]] search.tcl]

namespace eval ::pinion::internal::help {
    variable width 100
}

proc ::pinion::internal::help::answer {args} {
    set query [join [regexp -all -inline {\S+} [join $args]]]
    if {$query eq ""} {
        return [Everything]
    }
    set bare [regsub {^(::)?(pinion::)?} $query ""]
    foreach name [list $bare pinion::$bare] {
        if {[dict exists [items] $name]} {
            return [Description $name]
        }
    }
    if {[dict exists [topics] $query]} {
        return [Topic $query]
    }
    if {$query eq "topics"} {
        return [Topics [dict keys [topics]]]
    }
    Matches $bare
}

proc ::pinion::internal::help::Everything {} {
    set groups {}
    dict for {name function} [::pinion::internal::functions] {
        dict with function {
            dict lappend groups $group [format {    %-40s  %s} $call $does]
        }
    }
    set sections [lmap {title lines} $groups {join [list $title {*}$lines] \n}]
    lappend sections [Topics [dict keys [topics]]] [Wrap "" {
        Give pinion::help a topic for its functions and commands, a name for an example,
        or words to search for.
    }]
    join $sections \n\n
}

proc ::pinion::internal::help::Description {name} {
    set item [dict get [items] $name]
    dict with item {}
    set lines [list $usage "    $does"]
    if {[dict exists $item call]} {
        set lines [linsert $lines 0 $call]
    }
    if {$notes ne ""} {
        lappend lines [Wrap "    " $notes]
    }
    lappend lines "" Example: [regsub -all -line {^(?=.)} $example "    "] ""
    if {$see ne {}} {
        lappend lines "See also: [join $see {, }]"
    }
    lappend lines "Topic:    pinion::help $topic" "Manual:   docs/$page"
    join $lines \n
}

proc ::pinion::internal::help::Topic {name} {
    set topic [dict get [topics] $name]
    join [list [dict get $topic title] [Summaries [names_in $name]] "" \
        "Manual: docs/[dict get $topic page]"] \n
}

proc ::pinion::internal::help::Topics {names} {
    set titles [lmap name $names {dict get [topics] $name title}]
    return Topics\n[Columns $names $titles]
}

proc ::pinion::internal::help::Matches {query} {
    lassign [search $query] names topic_names
    set hint [::pinion::internal::suggest $query]
    if {$names eq {} && $topic_names eq {}} {
        if {$hint eq ""} {
            set hint "pinion::help lists the functions, and pinion::help topics the topics"
        }
        return -level 2 -code error -errorcode {PINION VALUE CHOICE} \
            "unknown function \"$query\": $hint"
    }
    # A word that has matches is no misspelling, but it may be another language's name.
    set heading "Nothing is named \"$query\""
    set has_advice [expr {$hint ne "" && ![string match "did you mean *" $hint]}]
    set sections [list [expr {$has_advice ? "$heading: $hint" : "$heading."}]]
    if {$names ne {}} {
        lappend sections "Functions and commands\n[Summaries $names]"
    }
    if {$topic_names ne {}} {
        lappend sections [Topics $topic_names]
    }
    join $sections \n\n
}

proc ::pinion::internal::help::Summaries {names} {
    Columns $names [lmap name $names {dict get [items] $name does}]
}

proc ::pinion::internal::help::Columns {lefts rights} {
    set widest [tcl::mathfunc::max {*}[lmap left $lefts {string length $left}]]
    join [lmap left $lefts right $rights {format {    %-*s  %s} $widest $left $right}] \n
}

# Text in lines that fit the width, each after an indent.
proc ::pinion::internal::help::Wrap {indent text} {
    variable width
    set lines {}
    foreach word [regexp -all -inline {\S+} $text] {
        if {$lines ne {} && [string length "[lindex $lines end] $word"] <= $width} {
            lset lines end "[lindex $lines end] $word"
        } else {
            lappend lines $indent$word
        }
    }
    join $lines \n
}

package provide pinion::internal::help 0.2
