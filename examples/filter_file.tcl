#!/usr/bin/env tclsh
# Blurs a .npy, TIFF or HDF5 file that may be larger than memory, on every device.
#
#   tclsh filter_file.tcl input output ?sigma?

package require pinion
namespace import pinion::*

if {$argc < 2 || $argc > 3} {
    puts stderr "usage: filter_file.tcl input output ?sigma?"
    exit 2
}
lassign [list {*}$argv 3] input output sigma

vproc blur {sigma slab} {gaussian(slab, sigma)}

pinion::tiled [list blur $sigma] -input $input -output $output -devices all
