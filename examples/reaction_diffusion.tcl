#!/usr/bin/env tclsh
# Gray and Scott's reaction of two chemicals, running in an OpenGL window. Drag to add some more.
#
#   tclsh reaction_diffusion.tcl ?size?

package require Tk
package require Togl
package require pinion::gl
namespace import pinion::*

set size [expr {$argc > 0 ? [lindex $argv 0] : 384}]
set steps 0

# The chemical v feeds on u, which is topped up, and both spread. The edges wrap around.
vproc react {u v count} {
    for step = 1:count {
        around_u = roll(u, 1, 0) + roll(u, -1, 0) + roll(u, 1, 1) + roll(u, -1, 1)
        around_v = roll(v, 1, 0) + roll(v, -1, 0) + roll(v, 1, 1) + roll(v, -1, 1)
        eaten = u .* v .* v
        u = u + 0.2 * (around_u - 4 * u) - eaten + 0.037 * (1 - u)
        v = v + 0.1 * (around_v - 4 * v) + eaten - 0.097 * v
    }
    list(u, v)
}

# Adds a drop of v, at fractions of the width and the height.
proc drop {x y} {
    global size v
    vexpr {
        across = float32(grid(shape(v), 1)) - x * size
        down = float32(grid(shape(v), 0)) - y * size
        v = where(hypot(across, down) < 5, 0.5, v)
    }
}

proc advance {} {
    global u v steps picture
    lassign [react $u $v 24] u v
    set picture [pinion::colour_map $v magma -range {0 0.4}]
    .status configure -text "step [incr steps 24]"
    .view postredisplay
    after 1 {after idle advance}
}

# Togl makes its context current before it calls these two.
proc create {view} {
    set ::texture [pinion::gl::texture2d]
}

# A window that is only uncovered or resized shows the texture again without a copy.
proc display {view} {
    global picture texture
    $texture put $picture
    $texture draw -smooth 1
    $view swapbuffers
}

# The widget comes before any array, so that the device is opened for its context.
wm title . "Reaction and diffusion"
togl .view -width 768 -height 768 -rgba 1 -double 1 -create create -display display
label .status
pack .status -side bottom -fill x
pack .view -fill both -expand 1
bind .view <B1-Motion> {drop [expr {%x / double([winfo width %W])}] \
    [expr {%y / double([winfo height %W])}]}

vexpr {u = ones(size, size, type="float32"); v = 0 * u}
expr {srand(1)}
for {set i 0} {$i < max(1, $size / 32)} {incr i} {
    drop [expr {rand()}] [expr {rand()}]
}
advance
