#!/usr/bin/env tclsh
# Runs a kernel on a GPU if there is one that works, and otherwise on a CPU.
#
#   tclsh fallback.tcl

package require opencl

# Gives a context for the first platform that has a usable device of the type, or nothing.
proc try_context {type} {
    for {set n 1} {$n <= [opencl::getPlatformID]} {incr n} {
        set platform [opencl::getPlatformID $n]
        try {
            return [opencl::createContextFromType $platform $type]
        } trap {OPENCL} {} {
            # There is no such device, or it is taken.
            continue
        } finally {
            $platform close
        }
    }
}

set context [try_context gpu]
if {$context eq ""} {
    puts "no GPU: falling back to a CPU"
    set context [try_context cpu]
}
if {$context eq ""} {
    puts stderr "no OpenCL device"
    exit 1
}
set device [lindex [$context info devices] 0]
set queue [opencl::createCommandQueue $context $device]
puts "device: [$device info name]"

set program [opencl::createProgramWithSource $context {
    kernel void add(global const float *a, global const float *b, global float *sum) {
        const size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
    }
}]
$program build

set sum [opencl::createBuffer $context w float 4]
$queue enqueueKernel [opencl::createKernel $program add] 4 {1 2 3 4} {10 20 30 40} $sum
puts "sum: [$queue enqueueReadBuffer $sum]"
