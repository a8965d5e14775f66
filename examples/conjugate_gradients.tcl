#!/usr/bin/env tclsh
# Solves Poisson's equation on the unit square by conjugate gradients, without storing the matrix.
#
#   tclsh conjugate_gradients.tcl ?points?

package require pinion
namespace import pinion::*

# The five-point form of minus the Laplacian, for a grid that is zero on its border.
vproc stencil {u spacing} {
    around = u[:-3, 1:-2] + u[2:, 1:-2] + u[1:-2, :-3] + u[1:-2, 2:]
    result = zeros(rows(u), cols(u))
    result[1:-2, 1:-2] = (4 * u[1:-2, 1:-2] - around) / spacing^2
    result
}

vproc inner {a b} {sum(flat(a .* b))}

# Gives the solution and the number of steps taken.
vproc conjugate_gradients {load spacing tolerance} {
    u = 0 * load
    residual = load
    direction = load
    size = inner(residual, residual)
    goal = tolerance^2 * size
    steps = 0
    while size > goal {
        image = stencil(direction, spacing)
        length = size / inner(direction, image)
        u += length * direction
        residual -= length * image
        previous = size
        size = inner(residual, residual)
        direction = residual + size / previous * direction
        steps += 1
    }
    list(u, steps)
}

set points [expr {$argc > 0 ? [lindex $argv 0] : 256}]

# The stencil is exact for this polynomial, so all of the error is the solver's.
vexpr {
    x = linspace(0, 1, points)
    arch = x .* (1 - x)
    exact = arch * arch'
    inside = arch > 0
    load = 2 * (arch * inside' + inside * arch')
    u, steps = conjugate_gradients(load, 1.0 / (points - 1), 1e-10)
    error = max(abs(flat(u - exact)))
}
puts "$points x $points points, $steps steps"
puts [format "peak %.6f, largest error %.1e" [vexpr {max(flat(u))}] $error]
