#!/usr/bin/env tclsh
# Fits a decay at every pixel of a series of frames, and plots a map of the lifetimes.
#
#   tclsh lifetimes.tcl ?input.npz? ?output.png?
#
# The input has `t`, the time of each frame, and `counts`, which is frames by rows by columns.

package require pinion
namespace import pinion::*

if {$argc > 2} {
    puts stderr "usage: tclsh lifetimes.tcl ?input.npz? ?output.png?"
    exit 2
}
set input [expr {$argc > 0 ? [lindex $argv 0] : "[file dirname [info script]]/data/cells.npz"}]
set output [expr {$argc > 1 ? [lindex $argv 1] : "lifetimes.png"}]

vproc decay {t height lifetime floor} {
    height * exp(-t / lifetime) + floor
}

vexpr {
    data = pinion::load(input)
    t = data["t"]
    counts = double(data["counts"])

    # Dark pixels have no decay to fit. With NaN for counts, their results are NaN too.
    height = counts[0] - counts[-1]
    counts = where(height > 10 * sqrt(counts[-1] + 1), counts, NaN)

    # Each pixel starts from its own first and last frame.
    start = list(height, mean(t) / 2, counts[-1])
    p, cov = curve_fit(decay, t, counts, start, sigma=sqrt(counts + 1))
    lifetimes = p[1]
    found = lifetimes[isfinite(lifetimes)]

    brightest = argmax(flat(height))
    y = brightest / cols(height)
    x = brightest % cols(height)
    measured = counts[:, y, x]
    fitted = decay(t, p[0, y, x], p[1, y, x], p[2, y, x])
    result = list(p[1, y, x], sqrt(cov[1, 1, y, x]))
}
puts [format "%d pixels; median lifetime %.1f ns" [pinion::size $found] [pinion::median $found]]

set plot [pinion::plot -columns 2 -width 860 -height 340 -heading [file tail $input]]
$plot image $lifetimes -label "Lifetime (ns)"
$plot panel -title "The brightest pixel" -xlabel "Time (ns)" -ylabel Counts
$plot points $t $measured -yerror [vexpr {sqrt(measured + 1)}] -label measured
$plot line $t $fitted -label [format "%.2f \u00b1 %.2f ns" {*}$result]
$plot save $output
puts "Wrote $output"
