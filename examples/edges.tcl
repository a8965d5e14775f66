#!/usr/bin/env tclsh
# Finds the edges in a photograph with a kernel of its own, and scales them to 8 bits with `vexpr`.
#
#   tclsh edges.tcl ?input.png? ?output.png?

package require pinion
namespace import pinion::*

# Times a script twice, because its first run includes compiling its kernels.
proc step {name script} {
    foreach run {first again} {
        set start [clock microseconds]
        uplevel 1 $script
        pinion::sync
        set ms($run) [expr {([clock microseconds] - $start) / 1000.0}]
    }
    puts [format "%-10s %8.2f ms at first, then %6.2f ms" $name $ms(first) $ms(again)]
}

if {$argc > 2} {
    puts stderr "usage: tclsh edges.tcl ?input.png? ?output.png?"
    exit 2
}
set input [expr {$argc > 0 ? [lindex $argv 0] : "[file dirname [info script]]/data/coins.png"}]
set output [expr {$argc > 1 ? [lindex $argv 1] : "coins-edges.png"}]

step build {
    kernel sobel {global const float *image, global float *edges} {
        const float dx = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1)
                       - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
        const float dy = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1)
                       - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
        edges[neighbour(0, 0)] = sqrt(dx * dx + dy * dy);
    } -helpers {
        // The index of a pixel near this work-item's. Past the border, the nearest one stands in.
        int neighbour(int right, int down) {
            const int width = get_global_size(0), height = get_global_size(1);
            const int x = clamp((int)get_global_id(0) + right, 0, width - 1);
            const int y = clamp((int)get_global_id(1) + down, 0, height - 1);
            return y * width + x;
        }
        #define AT(right, down) image[neighbour(right, down)]
    }
}

step read {
    set photo [pinion::imread $input]
    vexpr {height = rows(photo); width = cols(photo)}

    # Of several channels, take the one nearest to brightness: green, or grey beside alpha.
    set channels [lindex [pinion::shape $photo] 2]
    if {$channels ne ""} {
        set channel [expr {$channels >= 3 ? 1 : 0}]
        vexpr {photo = photo[:, :, channel]}
    }
}

step edges {
    vexpr {edges = zeros(height, width, type="float32")}
    sobel $photo edges -global [list $width $height]
}

step normalise {
    vexpr {
        strongest = max(max(flat(edges)), 1)
        picture = uint8(round(edges * (255 / strongest)))
    }
}

step write {
    pinion::imwrite $output $picture
}

puts "Wrote $output, $width by $height pixels, on [dict get [pinion::device] name]"
