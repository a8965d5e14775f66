#!/usr/bin/env tclsh
# Correlates an 8 x 8 signal with a 3 x 3 window, and reads the result through a mapping.
#
#   tclsh correlation.tcl

package require pinion
package require opencl

set signal {
    {3 1 1 4 8 2 1 3}
    {4 2 1 1 2 1 2 3}
    {4 4 4 4 3 2 2 2}
    {9 8 3 8 9 0 0 0}
    {9 3 3 9 0 0 0 0}
    {0 9 0 8 0 0 0 0}
    {3 0 8 8 9 4 4 4}
    {5 9 8 1 8 1 1 1}
}
set window {
    {1 1 1}
    {1 0 1}
    {1 1 1}
}

set context [pinion::context]
set queue [pinion::queue]

set program [opencl::createProgramWithSource $context {
    // One work-item for each place at which the whole window lies on the signal.
    kernel void correlate(global int *out, global const int *signal, int width,
                          constant int *window, int span) {
        const int x = get_global_id(0);
        const int y = get_global_id(1);
        int sum = 0;
        for (int row = 0; row < span; ++row) {
            for (int column = 0; column < span; ++column) {
                sum += window[row * span + column] * signal[(y + row) * width + x + column];
            }
        }
        out[y * get_global_size(0) + x] = sum;
    }
}]
$program build
set correlate [opencl::createKernel $program correlate]

set width [llength $signal]
set span [llength $window]
set side [expr {$width - $span + 1}]

# The driver puts this buffer where the host can map it cheaply.
set out [opencl::createBuffer $context w int [expr {$side * $side}] -hostptr alloc]
$queue enqueueKernel $correlate [list $side $side] $out $signal $width $window $span

set mapping [$queue enqueueMapBuffer $out r]
for {set row 0} {$row < $side} {incr row} {
    puts [$mapping read -offset [expr {$row * $side}] -length $side]
}
$mapping close
