# What the tests of plots share. Where Cairo or Pango is not installed, they lack the constraint
# `cairo`.

package require pinion
namespace import -force pinion::vexpr

try {
    set probe [pinion::plot -width 9 -height 9]
    $probe pixels
    testConstraint cairo 1
} trap {PINION LIBRARY} {} {
    testConstraint cairo 0
} finally {
    $probe destroy
}

# Makes the plot in the global `plot`. The font decides how many labels fit.
proc open_plot {args} {
    set ::plot [pinion::plot {*}$args -font "DejaVu Sans"]
}

proc plot_test {name description body result {match exact}} {
    uplevel 1 [list test $name $description -constraints cairo -body $body -result $result \
        -match $match -cleanup {
            foreach command [info commands ::pinion::plots::*] {
                $command destroy
            }
        }]
}

# The pixel at which values lie, on linear axes.
proc place_of {x y} {
    set view [{*}$::plot view]
    lassign [concat [dict get $view x] [dict get $view y]] x0 x1 y0 y1
    lassign [dict get $view area] left top right bottom
    list [expr {$left + ($right - $left) * ($x - $x0) / ($x1 - $x0)}] \
        [expr {$bottom - ($bottom - $top) * ($y - $y0) / ($y1 - $y0)}]
}

# The colour that is drawn at each x and y, as rrggbb.
proc colours_at {args} {
    set pixels [$::plot pixels]
    lmap {x y} $args {
        lassign [lmap part [place_of $x $y] {expr {int($part)}}] column row
        format %02x%02x%02x {*}[pinion::tolist [vexpr {pixels[row, column, :]}]]
    }
}

proc svg_of_plot {} {
    {*}$::plot save plot.svg
    set channel [open plot.svg]
    chan configure $channel -encoding utf-8
    set svg [read $channel]
    close $channel
    file delete plot.svg
    return $svg
}

# Each line of text, in the order of drawing: x's labels and title, y's, the colour bar's, the
# legend and the title. A minus sign becomes a hyphen.
proc plot_texts {} {
    lmap {- text} [regexp -all -inline {>([^<]*)</text>} [svg_of_plot]] {
        string map {\u2212 -} $text
    }
}
