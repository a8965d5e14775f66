#!/usr/bin/env tclsh
# Shows a Julia set. The left button zooms in on a point, and the right one zooms out.
#
#   tclsh julia.tcl ?-size pixels? ?-iterations count? ?-constant {real imaginary}?
#
# The window stays live while a kernel runs. To see it, try
#
#   tclsh julia.tcl -constant {-0.123 0.745} -iterations 50000

package require Tk
package require pinion
package require opencl

set options [dict merge {-size 1000 -iterations 200 -constant {-0.8 0.156}} $argv]
set size [dict get $options -size]

# The point in the middle of the picture, and the distance from there to an edge.
set centre {0 0}
set radius 1.5

set context [pinion::context]
set queue [pinion::queue]

set program [opencl::createProgramWithSource $context {
    // A pixel is red if its point does not escape, and otherwise black.
    kernel void julia(global uchar *pixels, float2 centre, float radius, float2 c, int iterations) {
        const size_t x = get_global_id(0);
        const size_t y = get_global_id(1);
        const float middle = get_global_size(0) / 2.0f;
        float2 z = centre + radius * (middle - (float2)(x, y)) / middle;
        for (int i = 0; i < iterations && dot(z, z) <= 1000; ++i) {
            z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        }
        vstore3((uchar3)(dot(z, z) <= 1000 ? 255 : 0, 0, 0), y * get_global_size(0) + x, pixels);
    }
}]
$program build
set julia [opencl::createKernel $program julia]
set pixels [opencl::createBuffer $context w uchar [expr {3 * $size * $size}]]

# Runs as a coroutine, until the picture shows the latest view. So clicks never pile up kernels.
proc render {} {
    global queue julia pixels size options centre radius state

    set state drawing
    .progress start
    set shown {}
    while {$shown ne [list $centre $radius]} {
        set shown [list $centre $radius]
        $queue enqueueKernel $julia [list $size $size] $pixels $centre $radius \
            [dict get $options -constant] [dict get $options -iterations]
        set read [$queue enqueueReadBuffer $pixels -as bytes -event 1]
        set bytes [opencl::await $read]
        $read close
        picture put [binary format a*a* "P6 $size $size 255\n" $bytes] -format ppm
    }
    .progress stop
    .view configure -text [format "centre %.6g %+.6gi, radius %.3g" {*}$centre $radius]
    set state ready
}

proc zoom {x y factor} {
    global size centre radius state

    set middle [expr {$size / 2.0}]
    set centre [lmap part $centre pixel [list $x $y] {
        expr {$part + $radius * ($middle - $pixel) / $middle}
    }]
    set radius [expr {$radius / $factor}]
    if {$state eq "ready"} {
        coroutine renderer render
    }
}

wm title . "Julia set"
image create photo picture -width $size -height $size
label .picture -image picture -borderwidth 0 -padx 0 -pady 0 -highlightthickness 0
ttk::label .view
ttk::progressbar .progress -mode indeterminate
grid .picture -
grid .view .progress -sticky ew -padx 4 -pady 4
bind .picture <Button-1> {zoom %x %y 2.0}
bind .picture <Button-3> {zoom %x %y 0.5}

coroutine renderer render
