#!/usr/bin/env tclsh
# Multiplies 1024 integers in place by 2, 3, 4 and 5. Between launches only the factor is set again.

source [file join [file dirname [info script]] support common.tcl]

# `constfill` always gives doubles.
set values [numarray::int [numarray::constfill 0 1024]]
for {set i 0} {$i < 1024} {incr i} {
    numarray set values $i $i
}

set queue [opencl::createCommandQueue $context $device]
set program [build_program vectors.cl]
set kernel [opencl::createKernel $program multiply]
set buffer [opencl::createBuffer $context rw int 1024]

$queue enqueueWriteBuffer $buffer $values
$kernel setKernelArg 0 buffer $buffer
foreach factor {2 3 4 5} {
    $kernel setKernelArg 1 int $factor
    # All the items are in one work-group, which is more than some devices allow.
    $queue enqueueNDRangeKernel $kernel 1 1024 1024
}
set products [$queue enqueueReadBuffer $buffer]

for {set i 0} {$i < 1024} {incr i} {
    puts "[numarray::get $values $i] becomes [numarray::get $products $i]"
}

close_handles $buffer $kernel $program $queue
close_device
