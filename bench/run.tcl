# Times Pinion beside its peers, and checks every result.

set usage {Usage: tclsh bench/run.tcl ?option ...? ?pattern ...?

A pattern is a glob for the name of a row, or of its file in bench/rows/.

    -list           name the rows, and run nothing
    -nopeers        time Pinion alone
    -nocompile      leave out torch.compile, which takes seconds for each row
    -python path    the Python with the peers; by default, the first that has them}

set bench [file dirname [file normalize [info script]]]
foreach part {rows peers report} {
    source [file join $bench support $part.tcl]
}

proc refuse {message} {
    puts stderr "$message\n\n$::usage"
    exit 2
}

set flags {}
set python ""
set patterns {}
while {[llength $argv] > 0} {
    set argv [lassign $argv word]
    switch -glob -- $word {
        -list - -nopeers - -nocompile {lappend flags $word}
        -python {set argv [lassign $argv python]}
        -h - -help - --help {puts $usage; exit}
        -* {refuse "bad option \"$word\""}
        default {lappend patterns $word}
    }
}

lappend auto_path [file join [file dirname $bench] build lib]
package require pinion
package require opencl
namespace import pinion::*

set device [pinion::device]
set class [expr {[dict get $device type] eq "gpu" ? "gpu" : "cpu"}]
set rows [bench::select_rows $class $patterns]
if {[llength $rows] == 0} {
    refuse "no row for a $class matches \"$patterns\""
}
if {"-list" in $flags} {
    foreach row $rows {
        puts [format "%-18s %s" [dict get $row name] [dict get $row title]]
    }
    exit
}

fconfigure stdout -buffering line
set started [clock seconds]
set peers {}
if {"-nopeers" ni $flags} {
    set peers [lsort -unique [concat {*}[lmap row $rows {dict get $row peers}]]]
    if {"-nocompile" in $flags} {
        set peers [lsearch -all -inline -exact -not $peers torch.compile]
    }
}
set found [bench::find_peers $peers $python]
bench::print_heading $device $peers $found

set verdicts {}
foreach row $rows {
    set own [bench::measure $row pinion::sync]
    set others {}
    foreach peer [dict get $row peers] {
        if {$peer in $found} {
            dict set others $peer [bench::measure_peer $peer $row]
        }
    }
    lappend verdicts [bench::print_row $row $own $others]
}
bench::stop_python
bench::print_summary $verdicts [expr {[clock seconds] - $started}]
exit [expr {"failed" in $verdicts}]
