# Reads the help's files, and joins them with the function table. docs/extending.md has the format.

namespace eval ::pinion::internal::help {
    variable folder [file dirname [file normalize [info script]]]

    # Each has a file, whose entries are the functions and commands that belong to it.
    variable topic_names {
        language arrays types operators maths reductions sorting linear-algebra fourier
        signals fitting sparse-matrices random tables files plots
        image-files colour image-filters morphology packed-masks objects features geometry
        tk opengl settings scaling mpi kernels
        opencl opencl-memory opencl-kernels opencl-events tclopencl
    }
}

# Each topic by its name, as `read_topic` gives it.
proc ::pinion::internal::help::topics {} {
    variable folder
    variable topic_names
    variable topics
    if {![info exists topics]} {
        set topics [concat {*}[lmap name $topic_names {
            list $name [read_topic [file join $folder $name.txt]]
        }]]
    }
    return $topics
}

# Each function and command by its name, in the order of the topics. Its dict is its entry's, with
# its `topic`, its `usage` as a command and what it `does`. A function also has its `call` in
# vexpr, and its `group` of the table.
proc ::pinion::internal::help::items {} {
    variable items
    if {![info exists items]} {
        set items [JoinWithTable [topics] [::pinion::internal::functions]]
    }
    return $items
}

proc ::pinion::internal::help::JoinWithTable {topics functions} {
    set items {}
    dict for {topic_name topic} $topics {
        foreach entry [dict get $topic entries] {
            dict set entry topic $topic_name
            foreach name [dict get $entry names] {
                if {[dict exists $functions $name]} {
                    dict set items $name [dict merge $entry [dict get $functions $name]]
                } elseif {[dict exists $entry usage]} {
                    dict set items $name $entry
                }
            }
        }
    }
    return $items
}

# A dict of a file's title, page, package and entries. An entry is a dict of its names, page,
# package, notes, example, words and `see`; a command's also has its `usage` and what it `does`.
proc ::pinion::internal::help::read_topic {path} {
    set channel [open $path]
    try {
        chan configure $channel -encoding utf-8
        set sections [split [string map [list "\n== " \f] [read $channel]] \f]
    } finally {
        close $channel
    }
    set head [dict merge {package pinion} [ReadSection [split [lindex $sections 0] \n]]]
    dict set head entries [lmap section [lrange $sections 1 end] {ReadEntry $section $head}]
}

proc ::pinion::internal::help::ReadEntry {section head} {
    set lines [lassign [split $section \n] heading]
    set entry [dict merge [dict filter $head key page package] [ReadSection $lines]]
    set words [regexp -all -inline {\S+} $heading]
    if {[dict exists $entry does]} {
        dict set entry usage [join $words]
        dict set entry names [lrange $words 0 0]
    } else {
        dict set entry names $words
    }
    set example [dict get $entry example]
    if {$example ne "" && ![string match {package require *} $example]} {
        dict set entry example [dict get $head example]\n$example
    }
    return $entry
}

# The fields, the notes and the indented example among some lines.
proc ::pinion::internal::help::ReadSection {lines} {
    set fields {words {} see {}}
    set notes {}
    set example {}
    foreach line $lines {
        if {[regexp {^(title|page|package|does): (.*)$} $line -> field value]} {
            dict set fields $field $value
        } elseif {[regexp {^(words|see): (.*)$} $line -> field value]} {
            dict set fields $field [regexp -all -inline {\S+} $value]
        } elseif {[regexp {^(?:    (.*))?$} $line -> code]} {
            lappend example $code
        } else {
            lappend notes $line
        }
    }
    dict replace $fields notes [join $notes] example [string trim [join $example \n] \n]
}

# The names of a topic's functions and commands.
proc ::pinion::internal::help::names_in {topic} {
    concat {*}[lmap entry [dict get [topics] $topic entries] {dict get $entry names}]
}

# The command that a function is, or a command's own name.
proc ::pinion::internal::help::command_of {name} {
    lindex [split [dict get [items] $name usage]] 0
}
