#!/usr/bin/env tclsh
# Turns a PNG file grey. A Tk photo reads and writes it, and its pixels come and go as PPM bytes,
# so the result is opaque.
#
#   tclsh greyscale_png.tcl colour.png grey.png

source [file join [file dirname [info script]] support images.tcl]
arguments input output

package require Tk
wm withdraw .

set photo [image create photo -format png -file $input]
set grey [filter_image greyscale [image_from_ppm [$photo data -format ppm]] rgba w]
$photo put [ppm_from_image $grey] -format ppm
$photo write $output -format png

close_device
destroy .
