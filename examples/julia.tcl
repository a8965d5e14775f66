#!/usr/bin/env tclsh
# Shows a Julia set. The left button zooms in on a point, and the right one zooms out.
#
#   tclsh julia.tcl ?-size pixels? ?-iterations count? ?-constant {real imaginary}?
#
# The window stays live while the device works. To see it, try
#
#   tclsh julia.tcl -constant {-0.123 0.745} -iterations 50000

package require pinion::tk
package require opencl
namespace import pinion::*

set options [dict merge {-size 1000 -iterations 200 -constant {-0.8 0.156}} $argv]
set size [dict get $options -size]

# The point in the middle of the picture, and the distance from there to an edge.
set centre {0 0}
set radius 1.5

# Whether the point (x, y) stays near while it is squared and moved by (dx, dy), again and again.
vproc stays {x y dx dy iterations} {
    count = 0
    while count < iterations && x^2 + y^2 <= 1000 {
        x, y = list(x^2 - y^2 + dx, 2 * x * y + dy)
        count += 1
    }
    x^2 + y^2 <= 1000
}

# A row of x and a column of y broadcast to every pixel.
vproc julia {size centre radius constant iterations} {
    offsets = float32(radius * (1 - 2.0 * arange(size) / size))
    x = centre[0] + offsets
    y = centre[1] + reshape(offsets, size, 1)
    each(stays, x, y, constant[0], constant[1], iterations)
}

# Runs as a coroutine, until the picture shows the latest view. So clicks never pile up work.
proc render {} {
    global size options centre radius state

    set state drawing
    .progress start
    set shown {}
    while {$shown ne [list $centre $radius]} {
        set shown [list $centre $radius]
        set inside [julia $size $centre $radius [dict get $options -constant] \
            [dict get $options -iterations]]
        set finished [[pinion::queue] enqueueMarker -event 1]
        opencl::await $finished
        $finished close
        pinion::tk::put picture $inside -map red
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
