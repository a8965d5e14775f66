#!/usr/bin/env tclsh
# Finds the centres of four clouds of points by k-means.
#
#   tclsh k_means.tcl ?points?

package require pinion
namespace import pinion::*

# The squared distance from each centre to each point. The differences are never stored.
vproc distances {points centres} {
    k, dimensions = shape(centres)
    offsets = stretch(points, k, shape(points)) - reshape(centres, k, 1, dimensions)
    sum(offsets.^2, 2)
}

# Starts from k points that lie far apart: each is the farthest from those before it.
vproc spread_out {points k} {
    centres = copy(stretch(points[0], k, cols(points)))
    for i=1:k - 1 {
        centres[i] = points[argmax(min(distances(points, centres)))]
    }
    centres
}

# Lloyd's algorithm. Gives the centres, and the index of each point's centre.
vproc k_means {points k} {
    centres = spread_out(points, k)
    labels = argmin(distances(points, centres))
    moved = 1
    while moved > 0 {
        for i=0:k - 1 {
            members = reshape(labels == i, rows(points), 1)
            centres[i] = sum(points .* members) / count(flat(members))
        }
        previous = labels
        labels = argmin(distances(points, centres))
        moved = count(labels != previous)
    }
    list(centres, labels)
}

set count [expr {$argc > 0 ? [lindex $argv 0] : 1000000}]

vexpr {
    seed(1)
    sources = float32({{-6 -2} {-1 7} {3 -8} {8 3}})
    points = sources[arange(count) % 4] + randn(count, 2, type="float32")
    centres, labels = k_means(points, 4)
}
foreach i [vexpr {argsort(centres[:, 0])}] {
    lassign [vexpr {centres[i]}] x y
    puts [format "centre %6.2f %6.2f with %d points" $x $y [vexpr {count(labels == i)}]]
}
