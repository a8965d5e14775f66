#!/usr/bin/env tclsh
# Writes the reference from the function table and the help of a built Pinion.

set usage {Usage: tclsh scripts/reference.tcl ?-markdown file? ?-man folder?

    -markdown file    writes the manual's page, which is docs/reference.md
    -man folder       writes the man pages, which are of section n

It takes Pinion from TCLLIBPATH, or else from build/lib.}

if {$argc == 0 || $argc % 2 != 0 || [dict size [dict remove $argv -markdown -man]] > 0} {
    puts stderr $usage
    exit 2
}

set scripts [file dirname [file normalize [info script]]]
lappend auto_path [file join [file dirname $scripts] build lib]
package require pinion
package require pinion::internal::help
foreach part {markdown man} {
    source -encoding utf-8 [file join $scripts reference $part.tcl]
}

proc write_file {path text} {
    set channel [open $path w]
    chan configure $channel -encoding utf-8 -translation lf
    puts $channel $text
    close $channel
}

if {[dict exists $argv -markdown]} {
    write_file [dict get $argv -markdown] [reference::markdown::page]
}
if {[dict exists $argv -man]} {
    set folder [dict get $argv -man]
    file mkdir $folder
    dict for {name text} [reference::man::pages] {
        write_file [file join $folder $name.n] $text
    }
}
