# The pages of the manual, and their parts.

source [file join [file dirname [info script]] .. support setup.tcl]

namespace eval ::manual {}

proc ::manual::read_text {path} {
    set channel [open $path]
    chan configure $channel -encoding utf-8
    try {
        read $channel
    } finally {
        close $channel
    }
}

# A path, relative to the project, for each file that matches a pattern.
proc ::manual::files {args} {
    lsort [glob -nocomplain -tails -types f -directory [project_file] {*}$args]
}

proc ::manual::pages {} {
    files *.md docs/*.md examples/*.md examples/*/*.md
}

proc ::manual::text {page} {
    read_text [project_file $page]
}

# The first group of each match of a pattern, in which ^ and $ are the ends of lines.
proc ::manual::matches {pattern text} {
    lmap {- group} [regexp -all -inline -lineanchor $pattern $text] {set group}
}

# The items that are not among `others`, each once.
proc ::manual::without {items others} {
    lsort -unique [lmap item $items {
        if {$item in $others} {
            continue
        }
        set item
    }]
}

# A page's fenced blocks. Each is a dict of its language, its code, the number of its first line,
# and the line before its fence.
proc ::manual::blocks {page} {
    set blocks {}
    set previous ""
    foreach line [split [text $page] \n] {
        incr number
        set is_fence [regexp {^\s*```(.*)$} $line -> language]
        if {$is_fence && [info exists block]} {
            lappend blocks $block
            unset block
        } elseif {$is_fence} {
            set block [dict create language $language code "" line [expr {$number + 1}] \
                previous $previous]
        } elseif {[info exists block]} {
            dict append block code $line\n
        }
        set previous [string trim $line]
    }
    return $blocks
}

# A page without its fenced blocks.
proc ::manual::prose {page} {
    regsub -all -lineanchor {^ *?```.*?^ *```$} [text $page] ""
}

# As GitHub makes them from headings.
proc ::manual::anchors {page} {
    lmap heading [matches {^#+ ([^\n]+)$} [prose $page]] {
        string map {" " -} [string tolower [regsub -all {[^\w -]} $heading ""]]
    }
}
