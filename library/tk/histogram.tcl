# The strip that shows how a channel's values are spread, with the ends of its range as handles.

oo::class create ::pinion::internal::view::Histogram {
    # `domain` has the values at the strip's two ends, and stays while the pointer holds the end
    # `grip`.
    variable strip viewer values domain range grip

    constructor {its_strip its_viewer} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set strip [canvas $its_strip -width 1 -height 44 -background [Colour bar] \
            -highlightthickness 0 -cursor sb_h_double_arrow]
        set viewer $its_viewer
        lassign {} values range domain grip
        bind $strip <Configure> [list [namespace which my] Draw]
        bind $strip <Button-1> [list [namespace which my] Press %x]
        bind $strip <B1-Motion> [list [namespace which my] Drag %x]
        bind $strip <ButtonRelease-1> [list [namespace which my] Release]
    }

    method show {new_values new_range} {
        set values $new_values
        set range $new_range
        my Draw
    }

    method Draw {} {
        if {$range eq ""} {
            return
        }
        if {$grip eq ""} {
            set ends [lsort -real [concat [range $values auto] $range]]
            set domain [list [lindex $ends 0] [lindex $ends end]]
        }
        set bottom [expr {[$strip cget -height] - 2}]
        lassign [lmap value $range {my PixelOf $value}] low high
        $strip delete all
        $strip create rectangle $low 2 $high $bottom -fill [Colour canvas] -width 0
        my DrawCounts $bottom
        $strip create line $low $bottom $high 2 -fill [Colour accent]
        foreach x [list $low $high] {
            $strip create line $x 2 $x $bottom -fill [Colour accent] -width 3 -tags handle
        }
    }

    # The fullest bin is often the background, so the second fills the strip. Roots bring out the
    # tails.
    method DrawCounts {bottom} {
        lassign [my Bins [pinion::dtype $values]] low high bins
        set heights [pinion::tolist [pinion::vexpr {
            shares = (double(values) / 2 - low / 2) / (high / 2 - low / 2)
            counts = double(pinion::histogram(shares, bins, {0 1}))
            sorted = pinion::sort(vstack(0.0, counts))
            full = pinion::maximum(sorted[-2], 1)
            sqrt(pinion::minimum(counts / full, 1)) * (bottom - 4)
        }]]
        set x [my PixelOf $low]
        set step [expr {([my PixelOf $high] - $x) / $bins}]
        set outline [list $x $bottom]
        foreach height $heights {
            set y [expr {$bottom - $height}]
            lappend outline $x $y [set x [expr {$x + $step}]] $y
        }
        $strip create polygon [lappend outline $x $bottom] -fill [Colour faint] -tags counts
    }

    # The ends of the bins, and their number. Each bin holds as many integers as the others.
    method Bins {type} {
        set most 128
        lassign $domain low high
        if {![regexp {int|bool} $type] || $high / 2 - $low / 2 > 1e15} {
            return [list $low $high $most]
        }
        set count [expr {floor($high) - floor($low) + 1}]
        set width [expr {ceil($count / $most)}]
        set bins [expr {entier(ceil($count / $width))}]
        set low [expr {floor($low) - 0.5}]
        list $low [expr {$low + $bins * $width}] $bins
    }

    # The first pixel of the domain, and how many it has.
    method Run {} {
        list 8 [expr {max([winfo width $strip] - 16, 1)}]
    }

    # Halving first keeps the domain's width finite.
    method PixelOf {value} {
        lassign [concat [my Run] $domain] first pixels low high
        expr {$first + $pixels * (($value / 2.0 - $low / 2.0) /
            max($high / 2.0 - $low / 2.0, 1e-300))}
    }

    method Press {x} {
        if {$domain ne ""} {
            lassign [lmap value $range {expr {abs([my PixelOf $value] - $x)}}] to_low to_high
            set grip [expr {$to_high < $to_low}]
            my Drag $x
        }
    }

    method Drag {x} {
        if {$grip ne ""} {
            lassign [concat [my Run] $domain] first pixels low high
            set share [Clamp [expr {double($x - $first) / $pixels}] 0 1]
            $viewer TryRange \
                {*}[lreplace $range $grip $grip [expr {$low * (1 - $share) + $high * $share}]]
        }
    }

    method Release {} {
        set grip ""
        my Draw
    }
}
