#!/usr/bin/env tclsh
# Copies a colour chart from one `rgba` image to another on the device, and writes it as a PNG.
#
#   tclsh colour_copy.tcl chart.png

source [file join [file dirname [info script]] support images.tcl]
arguments output

write_png $output [filter_image copy [colour_chart] rgba rw]
close_device
