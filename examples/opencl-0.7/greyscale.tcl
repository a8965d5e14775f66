#!/usr/bin/env tclsh
# Turns a colour chart grey, and writes it as a PNG.
#
#   tclsh greyscale.tcl grey.png

source [file join [file dirname [info script]] support images.tcl]
arguments output

write_png $output [filter_image greyscale [colour_chart] rgba w]
close_device
