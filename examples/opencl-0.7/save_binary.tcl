#!/usr/bin/env tclsh
# Builds a program, which needs no queue, and saves its binary for load_binary.tcl.
#
#   tclsh save_binary.tcl vectors.bin

source [file join [file dirname [info script]] support common.tcl]
arguments path

set program [build_program vectors.cl]
set file [open $path wb]
puts -nonewline $file [$program info binaries]
close $file
puts "Wrote [$program info binary_sizes] bytes"

$program close
close_device
