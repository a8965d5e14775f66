# The scene for a vector: a line plot. Where a column of pixels covers many elements, the line runs
# between their least and their greatest, so that no spike is lost.

oo::class create ::pinion::internal::view::Plot {
    superclass ::pinion::internal::view::Nothing

    # Of the last drawing: the area, the place at its left, the pixels for each element, and the
    # values at its bottom and top.
    variable canvas layout array left top width height origin scale low high

    method area {} {
        lassign [next] - - canvas_width canvas_height
        set margin [font measure TkDefaultFont " -8.888e-88 "]
        set line [font metrics TkDefaultFont -linespace]
        list $margin $line [expr {max($canvas_width - $margin - 2 * $line, 1)}] \
            [expr {max($canvas_height - 3 * $line, 1)}]
    }

    method draw {viewport options} {
        lassign [my area] left top width height
        set origin [$viewport origin]
        set scale [$viewport scale]

        # Runs start at multiples of their length, so that the line keeps its shape in a pan.
        set length [dict get $layout extent]
        set run [Clamp [expr {entier(1 / $scale)}] 1 $length]
        set first [expr {max(entier($origin) / $run - 1, 0) * $run}]
        set count [expr {min(entier($origin + $width / $scale) + 2 * $run, $length) - $first}]
        set curves [curves $array $first $count [expr {min($run, $count)}]]
        set range [my Range [dict get $options -range] $curves]
        lassign $range low high

        $canvas delete all
        foreach extremes $curves colour {accent second} {
            my DrawCurve $extremes [expr {$first + $run / 2.0}] $run [Colour $colour]
        }
        my DrawAxes
        return $range
    }

    method describe {point} {
        $canvas delete cursor
        if {$point ne ""} {
            set x [my X [expr {$point + 0.5}]]
            $canvas create line $x $top $x [expr {$top + $height}] -fill [Colour faint] \
                -dash {2 3} -tags cursor
            return "i $point   =  [my Spell [part [pinion::flat $array] $point]]"
        }
    }

    method Range {wanted curves} {
        if {$wanted eq "full"} {
            return [range $array full]
        }
        if {$wanted ne "auto"} {
            return [pinion::tolist [pinion::flat $wanted]]
        }
        set values [lsort -real [lsearch -all -inline -exact -not [concat {*}$curves] {}]]
        set least [expr {$values eq "" ? 0.0 : [lindex $values 0]}]
        set most [expr {$values eq "" ? 0.0 : [lindex $values end]}]
        set margin [expr {$most / 20 - $least / 20}]
        if {$least - $margin == $most + $margin} {
            set margin [expr {max(abs($most) / 10, 1)}]
        }
        list [expr {max($least - $margin, -1.79e308)}] [expr {min($most + $margin, 1.79e308)}]
    }

    method X {place} {
        expr {$left + ($place - $origin) * $scale}
    }

    # Halving keeps differences finite, and a window system's coordinates have 16 bits.
    method Y {value} {
        set fraction [expr {($value / 2.0 - $low / 2.0) / max(abs($high / 2.0 - $low / 2.0), 1e-320)
            * ($high > $low ? 1 : -1)}]
        expr {max(-30000, min($top + $height * (1 - $fraction), 30000))}
    }

    # The line breaks where nothing is finite.
    method DrawCurve {extremes place run colour} {
        set points {}
        foreach {least greatest} [list {*}$extremes {} {}] {
            if {$least eq ""} {
                my DrawLine $points $colour
                set points {}
            } else {
                set x [my X $place]
                lappend points $x [my Y $least]
                if {$greatest != $least} {
                    lappend points $x [my Y $greatest]
                }
            }
            set place [expr {$place + $run}]
        }
    }

    method DrawLine {points colour} {
        if {[llength $points] > 2} {
            set thickness [expr {$scale >= 2 ? 2 : 1}]
            $canvas create line $points -fill $colour -width $thickness -tags curve
        }
        if {[llength $points] == 2 || $scale >= 12} {
            foreach {x y} $points {
                $canvas create oval [expr {$x - 3}] [expr {$y - 3}] \
                    [expr {$x + 3}] [expr {$y + 3}] -fill $colour -outline $colour -tags dot
            }
        }
    }

    method DrawAxes {} {
        set right [expr {$left + $width}]
        set bottom [expr {$top + $height}]
        # A canvas does not clip, so the margins are painted over the line.
        foreach corners [list [list 0 0 $left 9999] [list $right 0 19999 9999] \
                [list 0 0 19999 $top] [list 0 $bottom 19999 9999]] {
            $canvas create rectangle $corners -fill [Colour canvas] -width 0
        }
        foreach value [my Ticks $low $high [expr {$height / 50}] 0] {
            set y [my Y $value]
            $canvas create line $left $y $right $y -fill [Colour grid] -tags grid
            $canvas create text [expr {$left - 8}] $y -text [format %.6g $value] -anchor e \
                -fill [Colour faint]
        }
        set start [expr {$origin - 0.5}]
        foreach index [my Ticks $start [expr {$start + $width / $scale}] [expr {$width / 100}] 1] {
            set x [my X [expr {$index + 0.5}]]
            $canvas create line $x $top $x $bottom -fill [Colour grid] -tags grid
            $canvas create text $x [expr {$bottom + 6}] -text [expr {round($index)}] -anchor n \
                -fill [Colour faint]
        }
        $canvas create rectangle $left $top $right $bottom -outline [Colour raised]
        $canvas lower grid
    }

    # Up to about `count` round numbers between two ends, at least `finest` apart.
    method Ticks {from to count finest} {
        lassign [lsort -real [list $from $to]] from to
        set count [expr {max($count, 2)}]
        set rough [expr {max($to / double($count) - $from / double($count), $finest, 1e-300)}]
        set power [expr {10.0 ** floor(log10($rough))}]
        foreach factor {1 2 5 10} {
            set step [expr {min($factor * $power, 1e308)}]
            if {$step >= $rough} break
        }
        set ticks {}
        for {set i 0} {$i <= $count} {incr i} {
            set tick [expr {(ceil($from / $step) + $i) * $step}]
            if {$tick <= $to} {
                lappend ticks $tick
            }
        }
        return $ticks
    }
}
