#!/usr/bin/env tclsh
# Reads a 5 x 5 image at the same points through two samplers, and the results through a mapping.
#
#   tclsh samplers.tcl

package require pinion
package require opencl

set pixels {
    {10 20 10 40 50}
    {10 20 20 40 50}
    {10 20 30 40 50}
    {10 20 40 40 50}
    {10 20 50 40 50}
}
# The image spans 0 to 1 each way, so some of these points lie outside it.
set points {{0.5 0.5} {0.8 0.5} {1.3 0.5} {0.5 0.8} {0.5 1.3} {4.5 0.5} {5 0.5}}

set context [pinion::context]
set queue [pinion::queue]

set program [opencl::createProgramWithSource $context {
    kernel void sample(global float *out, read_only image2d_t image, sampler_t sampler,
                       global const float2 *points, float nudge) {
        const size_t i = get_global_id(0);
        out[i] = read_imagef(image, sampler, points[i] + nudge).x;
    }
}]
$program build
set sample [opencl::createKernel $program sample]

set image [opencl::createImage $context r {r float} image2d 5 5]
$queue enqueueWriteImage $image $pixels -as array
set out [opencl::createBuffer $context w float [llength $points] -hostptr alloc]

# Some points lie on the edge between two pixels. A GPU's sampler rounds coordinates to fixed point,
# so to read the nearest pixel, they are nudged into the one that the edge belongs to.
foreach {addressing filter nudge} {repeat nearest 0.0005 mirrored_repeat linear 0} {
    set sampler [opencl::createSampler $context -normalized 1 -addressing $addressing \
        -filter $filter]
    $queue enqueueKernel $sample [llength $points] $out $image $sampler $points $nudge
    $sampler close

    set mapping [$queue enqueueMapBuffer $out r]
    puts "$addressing, $filter: [lmap value [$mapping read] {format %.1f $value}]"
    $mapping close
}
