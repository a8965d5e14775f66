#!/usr/bin/env tclsh
# Finds the voltage drop across a chip's power grid, and draws it. By default the grid is a mesh of
# 2000 x 2000 nodes. That suits a GPU; on a CPU, start with a side of 500.
#
#   tclsh power_grid.tcl ?side? ?output.png?

package require pinion
namespace import pinion::*

if {$argc > 2} {
    puts stderr "usage: tclsh power_grid.tcl ?side? ?output.png?"
    exit 2
}
set side [expr {$argc > 0 ? [lindex $argv 0] : 2000}]
set output [expr {$argc > 1 ? [lindex $argv 1] : "power-grid.png"}]

# The conductance matrix of resistors between the nodes `from` and `to`. Each adds four triplets.
vproc resistors {from to siemens nodes} {
    sparse(stack(from, to, from, to), stack(from, to, to, from),
           stack(siemens, siemens, -siemens, -siemens), nodes)
}

# 1 inside a rectangle of the chip, whose edges are fractions of the side.
vproc block {side top bottom left right} {
    at = (arange(side) + 0.5) / side
    outer(at > top && at < bottom, at > left && at < right)
}

set start [clock milliseconds]
vexpr {
    nodes = side * side
    node = reshape(arange(nodes), side, side)

    # Every 25th wire is a wide strap. The wires down are those across, transposed.
    wire = where(arange(side) % 25 == 12, 20.0, 2.0)
    siemens = outer(wire, ones(side - 1))
    mesh = resistors(node[:, :-2], node[:, 1:], siemens, nodes) +
           resistors(node[:-2, :], node[1:, :], siemens', nodes)

    # A bump joins every fourth crossing of the straps to the supply, but for where a memory lies.
    has_bump = arange(side) % 100 == 37
    bumps = 10.0 * flat(outer(has_bump, has_bump) && !block(side, 0.62, 0.78, 0.15, 0.45))

    # Each node draws 5 uA, and more in two cores and a vector unit.
    busy = 4 * block(side, 0.1, 0.4, 0.1, 0.4) + 2 * block(side, 0.1, 0.4, 0.55, 0.85) +
           7 * block(side, 0.65, 0.8, 0.65, 0.9)
    amperes = 5e-6 * flat(1 + busy)

    conductance = mesh + diags(bumps)
    drop = cg(conductance, amperes, tolerance=1e-6)
    worst = argmax(drop)
}
puts [format "%d nodes and %d entries, solved in %.1f s" \
    $nodes [pinion::nnz $conductance] [expr {([clock milliseconds] - $start) / 1000.0}]]
puts [format "the chip draws %.4f A, and the bumps supply %.4f A" \
    [vexpr {sum(amperes)}] [vexpr {dot(bumps, drop)}]]
puts [format "the worst drop is %.2f mV, at row %d and column %d" \
    [vexpr {1000 * drop[worst]}] [expr {$worst / $side}] [expr {$worst % $side}]]

vexpr {imwrite(output, colour_map(reshape(drop, side, side), "inferno"))}
