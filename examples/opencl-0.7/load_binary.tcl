#!/usr/bin/env tclsh
# Does what vector_sum.tcl does, with the binary that save_binary.tcl wrote.
#
#   tclsh load_binary.tcl vectors.bin

source [file join [file dirname [info script]] support vectors.tcl]
arguments path

# `-nonewline` would drop a last byte of 0x0A, but a saved binary never ends in one.
set file [open $path rb]
set program [opencl::createProgramWithBinary $context $device [read -nonewline $file]]
close $file
$program build
compare_sums $program

$program close
close_device
