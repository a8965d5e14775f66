#!/usr/bin/env tclsh
# Turns a PPM file grey. Plain Tcl reads it, and a Tk photo takes the result and writes it.
#
#   tclsh greyscale_ppm.tcl colour.ppm grey.ppm

source [file join [file dirname [info script]] support images.tcl]
arguments input output

package require Tk
wm withdraw .

set file [open $input rb]
set grey [filter_image greyscale [image_from_ppm [read $file]] rgba w]
close $file

set photo [image create photo -format ppm -data [ppm_from_image $grey]]
$photo write $output -format ppm

close_device
destroy .
