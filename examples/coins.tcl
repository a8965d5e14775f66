#!/usr/bin/env tclsh
# Counts the coins in a photograph, and writes a picture with a colour for each.
#
#   tclsh coins.tcl ?input? ?output?

package require pinion
namespace import pinion::*

if {$argc > 2} {
    puts stderr "usage: tclsh coins.tcl ?input? ?output?"
    exit 2
}
set input [expr {$argc > 0 ? [lindex $argv 0] : "[file dirname [info script]]/data/coins.png"}]
set output [expr {$argc > 1 ? [lindex $argv 1] : "coins-labelled.png"}]

vexpr {
    photo = imread(input)
    if channels(photo) > 1 {
        photo = grey(photo)
    }
    # What is wider than a coin is lighting.
    even = tophat(photo, 61)
    coins = remove_small(fill_holes(even > otsu(even)), 200, connectivity=2)
    labels = label(coins, connectivity=2)
    count = max(flat(labels))
}
puts $count

set picture [pinion::colour_labels $labels $photo]
set traffic [pinion::stats]
pinion::imwrite $output $picture
puts "Wrote $output"

dict with traffic {}
if {$launches == 0} {
    puts "The host finished sooner than a device could start. PINION_WARMUP=0 tries the device."
} else {
    puts "Before that, on [dict get [pinion::device] name]:\
        $uploads upload of $bytes_uploaded bytes, and $bytes_downloaded bytes back"
}
