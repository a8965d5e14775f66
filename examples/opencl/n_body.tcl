#!/usr/bin/env tclsh
# Moves a ring of equal masses once round its centre under their own gravity, in float32.
#
#   tclsh n_body.tcl ?bodies? ?steps?
#
# Each body has the speed of a circular orbit, so it should end where it began.

package require pinion
package require opencl

set count [expr {$argc > 0 ? [lindex $argv 0] : 2000}]
set steps [expr {$argc > 1 ? [lindex $argv 1] : 500}]

# Added to each squared distance, so that close bodies pull with a finite force.
set softening 0.25

set context [pinion::context]
set queue [pinion::queue]

set program [opencl::createProgramWithSource $context {
    // A body is x, y, z and its mass. Each group loads a tile of bodies at a time into local
    // memory, where all of its work-items read them.
    kernel void advance(global float4 *next, global const float4 *bodies, global float4 *velocities,
                        uint count, float kick, float drift, float softening, local float4 *tile) {
        const size_t i = get_global_id(0);
        const size_t lane = get_local_id(0);
        const size_t width = get_local_size(0);

        // Work-items past the last body still load tiles, and must reach every barrier.
        const float4 body = i < count ? bodies[i] : 0;
        float3 acceleration = 0;
        for (size_t first = 0; first < count; first += width) {
            tile[lane] = first + lane < count ? bodies[first + lane] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            for (size_t j = 0; j < width; ++j) {
                const float3 offset = tile[j].xyz - body.xyz;
                const float inverse = rsqrt(dot(offset, offset) + softening);
                acceleration += tile[j].w * inverse * inverse * inverse * offset;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (i < count) {
            velocities[i] += (float4)(kick * acceleration, 0);
            next[i] = body + drift * velocities[i];
        }
    }
}]
$program build
set advance [opencl::createKernel $program advance]

# The ring has radius 1 and mass 1. The squared speed is the pull of all bodies on the first.
pinion::vexpr {
    angle = arange(count) * (2 * acos(-1.0) / count)
    x = cos(angle)
    y = sin(angle)
    speed = sqrt(mean((1 - x) ./ (2 - 2 * x + softening).^1.5))
    dt = 2 * acos(-1.0) / speed / steps
    none = zeros(count)
    start = hstack(x, y, none, none + 1.0 / count)
    motion = speed * hstack(-y, x, none, none)
}
set bodies [opencl::createBufferFromArray $context rw $start -type float4]
set velocities [opencl::createBufferFromArray $context rw $motion -type float4]
set next [opencl::createBuffer $context rw float4 $count]

set local [expr {min(128, [$advance workGroupInfo [$queue info device] work_group_size])}]
set global [expr {($count + $local - 1) / $local * $local}]

# The leapfrog method: a first kick of half a step keeps velocities between the positions' times.
for {set step 0} {$step < $steps} {incr step} {
    set kick [expr {$step == 0 ? $dt / 2 : $dt}]
    $queue enqueueKernel $advance $global $next $bodies $velocities $count $kick $dt $softening \
        $local -local $local
    lassign [list $next $bodies] bodies next

    if {$step + 1 in [list [expr {$steps / 2}] $steps]} {
        set now [$queue enqueueReadBuffer $bodies]
        set distances [pinion::vexpr {sqrt(sum((now - start).^2, 1))}]
        puts [format "after %d steps: %.4f to %.4f from the start" [expr {$step + 1}] \
            [pinion::min $distances] [pinion::max $distances]]
    }
}
