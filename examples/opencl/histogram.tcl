#!/usr/bin/env tclsh
# Counts the levels of an image's red, green and blue in local memory, and times the kernel.
#
#   tclsh histogram.tcl ?image?
#
# The image has 8-bit RGB samples. The default is a photograph, tinted.

package require pinion
package require opencl

if {$argc > 0} {
    set image [pinion::imread [lindex $argv 0]]
    if {[pinion::dtype $image] ne "uint8" || [lrange [pinion::shape $image] 2 end] ne 3} {
        puts stderr "this needs an 8-bit RGB image"
        exit 1
    }
} else {
    set grey [pinion::imread [file join [file dirname [info script]] .. data camera.png]]
    set image [pinion::vexpr {permute(stack(grey, grey / 2, 255 - grey), 1, 2, 0)}]
}
set pixels [expr {[pinion::size $image] / 3}]

set context [pinion::context]
set device [[pinion::queue] info device]
set queue [opencl::createCommandQueue $context $device -profiling 1]

set program [opencl::createProgramWithSource $context {
    #define BINS (3 * 256)

    // Atomics are cheap in local memory, so each group counts there and merges once.
    kernel void histogram(global uint *counts, global const uchar *samples, uint pixels,
                          local uint *own) {
        for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
            own[bin] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (size_t i = get_global_id(0); i < pixels; i += get_global_size(0)) {
            const uchar3 pixel = vload3(i, samples);
            atomic_inc(&own[pixel.x]);
            atomic_inc(&own[256 + pixel.y]);
            atomic_inc(&own[512 + pixel.z]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
            atomic_add(&counts[bin], own[bin]);
        }
    }
}]
$program build
set histogram [opencl::createKernel $program histogram]

# The samples stay in host memory; a GPU fetches them as the kernel needs them.
set samples [opencl::createBufferFromArray $context r $image -hostptr use]
set counts [opencl::createBuffer $context rw uint 768]
$queue enqueueFillBuffer $counts 0

set local [expr {min(256, [$histogram workGroupInfo $device work_group_size])}]
set global [expr {4 * [$device info max_compute_units] * $local}]
set event [$queue enqueueKernel $histogram $global $counts $samples $pixels 768 \
    -local $local -event 1]

foreach channel {red green blue} offset {0 256 512} {
    set bins [$queue enqueueReadBuffer $counts -offset $offset -length 256]
    puts [format "%-5s %d pixels, mean %.4f, commonest level %d" $channel [pinion::sum $bins] \
        [pinion::vexpr {sum(bins .* arange(256.0)) / pixels}] [pinion::argmax $bins]]
}
set nanoseconds [expr {[$event profilingInfo end] - [$event profilingInfo start]}]
puts [format "the kernel took %.3f ms" [expr {$nanoseconds / 1e6}]]
