#!/usr/bin/env tclsh
# Adds two vectors of doubles on the device, and again in VecTcl.

source [file join [file dirname [info script]] support vectors.tcl]

set program [build_program vectors.cl]
compare_sums $program

$program close
close_device
