#!/usr/bin/env tclsh
# A million particles that fall toward the pointer, and bounce off the walls of the window.
#
#   tclsh particles.tcl ?count? ?size?

package require pinion::tk
namespace import pinion::*

set count [expr {$argc > 0 ? [lindex $argv 0] : 1000000}]
set size [expr {$argc > 1 ? [lindex $argv 1] : 700}]
set pointer {0.5 0.5}
set frames 0

# A place and a speed after a step, between walls at 0 and 1.
vproc move {place speed pull} {
    speed = 0.999 * speed + pull
    place += speed
    if place < 0 || place >= 1 {
        return(list(place - speed, -speed))
    }
    list(place, speed)
}

# Each pass changes only its own particle, and adds to the pixel where that lands.
vproc advance {x y vx vy pointer size} {
    to_x, to_y = pointer
    crowd = zeros(size, size, type="int32")
    parfor i=0:size(x) - 1 {
        dx = to_x - x[i]
        dy = to_y - y[i]
        squared = dx^2 + dy^2 + 0.01
        strength = 1e-5 / (squared * sqrt(squared))
        x[i], vx[i] = move(x[i], vx[i], strength * dx)
        y[i], vy[i] = move(y[i], vy[i], strength * dy)
        crowd[int(y[i] * size), int(x[i] * size)] += 1
    }
    list(x, y, vx, vy, crowd)
}

proc show_frame {} {
    global x y vx vy pointer size frames crowd
    lassign [advance $x $y $vx $vy $pointer $size] x y vx vy crowd
    pinion::tk::put picture [vexpr {log1p(float32(crowd))}] -map inferno -range {0 5}
    .status configure -text "frame [incr frames]"
    after 1 {after idle show_frame}
}

# They start in a disc that turns about its middle.
vexpr {
    angle = 2 * pi * rand(count, type="float32")
    radius = 0.1 + 0.25 * rand(count, type="float32")
    x = 0.5 + radius .* cos(angle)
    y = 0.5 + radius .* sin(angle)
    vx = -0.005 * sin(angle)
    vy = 0.005 * cos(angle)
}

wm title . "Particles"
image create photo picture -width $size -height $size
label .picture -image picture -borderwidth 0
label .status
pack .picture .status
bind .picture <Motion> {set pointer [list [expr {%x / double($size)}] [expr {%y / double($size)}]]}
show_frame
