# Finds functions, commands and topics by the words that describe them.

# The names of the items that have all the words of a query, best first, and those of the topics.
proc ::pinion::internal::help::search {query} {
    set wanted [Stems $query]
    if {$wanted eq {}} {
        return {{} {}}
    }
    set scored {}
    set in_notes {}
    dict for {name item} [items] {
        dict with item {}
        # A word counts once for each of these that has it.
        set places [list [Stems $name] [Stems $words] [Stems "$name $words $does"]]
        if {[HasAll $wanted [lindex $places end]]} {
            lappend scored [list $name [Score $wanted $places]]
        } elseif {[HasAll $wanted [Stems "$name $words $does $notes"]]} {
            lappend in_notes $name
        }
    }
    set names [lmap pair [lsort -index 1 -integer -decreasing $scored] {lindex $pair 0}]
    set topic_names [dict keys [dict filter [topics] script {name topic} {
        HasAll $wanted [Stems "$name [dict get $topic title] [dict get $topic words]"]
    }]]
    list [expr {$names ne {} ? $names : $in_notes}] $topic_names
}

# The words of some text, cut so that "blurs", "blurred" and "Blurring" are the same.
proc ::pinion::internal::help::Stems {text} {
    set plain [string tolower [string map {_ " "} $text]]
    set cut [regsub -all {(\w{3})(?:ing|ed|es|e|s)\M} $plain {\1}]
    regexp -all -inline {\w+} [regsub -all {(\w)\1\M} $cut {\1}]
}

proc ::pinion::internal::help::HasAll {wanted stems} {
    expr {[Score $wanted [list $stems]] == [llength $wanted]}
}

proc ::pinion::internal::help::Score {wanted places} {
    set score 0
    foreach stems $places {
        foreach stem $wanted {
            incr score [expr {$stem in $stems}]
        }
    }
    return $score
}
