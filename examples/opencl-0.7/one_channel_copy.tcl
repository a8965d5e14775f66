#!/usr/bin/env tclsh
# Copies an 8-bit grey PNG through images of format `a`, whose one channel a kernel sees in `.w`.
#
#   tclsh one_channel_copy.tcl ../data/coins.png copy.png

source [file join [file dirname [info script]] support images.tcl]
arguments input output

write_png $output [filter_image copy [read_png $input] a w]
close_device
