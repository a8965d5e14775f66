# Times Pinion beside its peers, and checks every result.

set usage {Usage: tclsh bench/run.tcl ?option ...? ?pattern ...?

A pattern is a glob for the name of a row, or of its file in bench/rows/.

    -list           name the rows, and run nothing
    -peers list     time only these peers, such as "cupy jax"
    -nopeers        time Pinion alone
    -nocompile      leave out torch.compile, which takes seconds for each row
    -python path    the Python with the peers; by default, the first that has them
    -report folder  also write the table as Markdown, and draw its chart}

set bench [file dirname [file normalize [info script]]]
foreach part {rows peers report document} {
    source [file join $bench support $part.tcl]
}

proc refuse {message} {
    puts stderr "$message\n\n$::usage"
    exit 2
}

set flags {}
set python ""
set report ""
set patterns {}
while {[llength $argv] > 0} {
    set argv [lassign $argv word]
    switch -glob -- $word {
        -list - -nopeers - -nocompile {lappend flags $word}
        -peers {lappend flags $word; set argv [lassign $argv chosen_peers]}
        -python {set argv [lassign $argv python]}
        -report {set argv [lassign $argv report]}
        -h - -help - --help {puts $usage; exit}
        -* {refuse "bad option \"$word\""}
        default {lappend patterns $word}
    }
}

lappend auto_path [file join [file dirname $bench] build lib]
package require pinion
package require opencl
namespace import pinion::*

# The rows time work that repeats.
pinion::configure -warmup 0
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
    if {"-peers" in $flags} {
        foreach peer $chosen_peers {
            if {![dict exists $bench::peer_titles $peer]} {
                refuse "bad peer \"$peer\": must be one of [dict keys $bench::peer_titles]"
            }
        }
        set peers [lmap peer $peers {expr {$peer in $chosen_peers ? $peer : [continue]}}]
    }
    if {"-nocompile" in $flags} {
        set peers [lsearch -all -inline -exact -not $peers torch.compile]
    }
}
set found [bench::find_peers $peers $python $class]
# Python imports while the copy is timed.
bench::start_python
set copy_rate [bench::copy_rate $class]
bench::print_heading $device $copy_rate $peers $found

set results {}
foreach row $rows {
    set own [bench::measure $row pinion::sync]
    set others {}
    foreach peer [dict get $row peers] {
        if {$peer in $found} {
            dict set others $peer [bench::measure_peer $peer $row]
        }
    }
    set bytes [dict get $row bytes]
    lappend results [dict create row $row own $own others $others \
        limit [expr {$bytes eq "" ? "" : $bytes / $copy_rate}]]
    bench::print_result [lindex $results end]
}
bench::stop_python
bench::print_summary $results [expr {[clock seconds] - $started}]
if {$report ne ""} {
    bench::write_documents $report $class [dict get $device name] $results
}
exit [expr {[bench::count_failures $results] > 0}]
