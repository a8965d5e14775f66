#!/usr/bin/env tclsh
# Estimates pi on every device at once, from random points in a square.
#
#   tclsh several_devices.tcl ?points?

package require pinion
namespace import pinion::*

set points [expr {$argc > 0 ? [lindex $argv 0] : 20000000}]
set devices [pinion::devices]
set share [expr {$points / [llength $devices]}]

# Queuing work does not wait for it, so each device starts before the first has finished.
foreach device $devices {
    set index [dict get $device index]
    set inside($index) [pinion::with_device $index {
        vexpr {rand(share, type="float32").^2 + rand(share, type="float32").^2 < 1}
    }]
}

# Reading a value waits, for its own device alone.
set hits 0
foreach device $devices {
    set index [dict get $device index]
    set count [pinion::with_device $index {pinion::sum $inside($index)}]
    puts "[dict get $device name]: $count of $share points are inside"
    incr hits $count
}
puts [format "pi is about %.4f" [expr {4.0 * $hits / ($share * [llength $devices])}]]
