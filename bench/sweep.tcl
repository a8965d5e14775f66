# Looks for cliffs: times each operation on inputs of many sizes, shapes and types.
#
#   tclsh bench/sweep.tcl ?pattern ...?
#
# A figure is the time for each element over that of the sweep's first case, which is the tuned one.
# For a type wider than that case's, it is the time for each byte.

set bench [file dirname [file normalize [info script]]]
source [file join $bench support rows.tcl]
lappend auto_path [file join [file dirname $bench] build lib]
package require pinion
namespace import pinion::*

set class [expr {[dict get [pinion::device] type] eq "gpu" ? "gpu" : "cpu"}]
dict set bench::durations $class {warm 0.005 timed 0.02}

# Each case is a title and a program that sets `a`, and whatever else the body reads. It may use
# `n`, the side of a square that fills the device, and `noise(type, extent, ...)`.
proc sweep {name body cases} {
    if {[llength $::argv] > 0 &&
        1 ni [lmap pattern $::argv {string match $pattern $name}]} {
        return
    }
    set cells {}
    foreach {title setup} $cases {
        set setup [list vexpr "n = [expr {$::class eq "gpu" ? 8192 : 2048}]; $setup"]
        set time [bench::median_time $::class "$setup; describe_input \$a" [list vexpr $body]]
        lassign $::input count width
        if {![info exists tuned_cost]} {
            set tuned_cost [expr {$time / $count}]
            set tuned_width $width
            puts [format "%s: %s takes %.3g ms" $name $title $time]
            continue
        }
        set ratio [expr {$time / $count / max(1.0, 1.0 * $width / $tuned_width) / $tuned_cost}]
        lappend cells [format "%s %.1f%s" $title $ratio [expr {$ratio > 2 ? "!" : ""}]]
    }
    puts "    [join $cells {; }]"
}

proc describe_input {array} {
    set bits 8
    regexp {\d+$} [pinion::dtype $array] bits
    set ::input [list [tcl::mathop::* {*}[pinion::shape $array]] [expr {$bits / 8}]]
}

proc noise {type args} {
    set scale [dict get [dict merge [list $type 1] {uint8 256 uint16 65536}] $type]
    set shape [lmap extent $args {expr {round($extent)}}]
    vexpr {cast(scale * rand(shape, type="float32"), type)}
}

# The layouts of a matrix of `type`, and then the same square in the `others`.
proc matrices {type others} {
    set cases [string map [list TYPE "\"$type\""] {
        square     {a = noise(TYPE, n, n)}
        odd        {a = noise(TYPE, n - 1, n + 17)}
        offset     {a = noise(TYPE, n + 1, n + 1)[1:, 1:]}
        transposed {a = noise(TYPE, n, n)'}
        tall       {a = noise(TYPE, n * n / 61, 61)}
        wide       {a = noise(TYPE, 61, n * n / 61)}
    }]
    foreach other $others {
        lappend cases $other "a = noise(\"$other\", n, n)"
    }
    return $cases
}

fconfigure stdout -buffering line
puts "Device: [dict get [pinion::device] name]. A ! marks over twice the tuned case's time.\n"
foreach file [lsort [glob -directory [file join $bench sweeps] *.tcl]] {
    source $file
}
