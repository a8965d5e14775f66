# What lies over a picture: labels and points, which are painted into its pixels, and the scale bar.

proc ::pinion::internal::view::CheckLabels {labels space} {
    if {[pinion::size $labels] == 0} {
        return
    }
    if {![regexp {int|bool} [pinion::dtype $labels]]} {
        throw {PINION VALUE TYPE} "-labels must be integers or a mask, not [pinion::dtype $labels]"
    }
    set shape [pinion::tolist [pinion::shape $labels]]
    if {[llength $shape] < 2 || $shape ne [lrange $space end-[expr {[llength $shape] - 1}] end]} {
        throw {PINION VALUE SHAPE} \
            "can't lay labels of shape [join $shape x] over [SpaceInWords $space]"
    }
}

proc ::pinion::internal::view::CheckPoints {points space} {
    if {[pinion::size $points] == 0} {
        return
    }
    if {[string match complex* [pinion::dtype $points]]} {
        throw {PINION VALUE TYPE} "-points must be real, not [pinion::dtype $points]"
    }
    set shape [pinion::tolist [pinion::shape $points]]
    if {[llength $shape] > 2 || [lindex $shape end] < 2 || [lindex $shape end] > [llength $space]} {
        throw {PINION VALUE SHAPE} "can't lay points of shape [join $shape x] over\
            [SpaceInWords $space]: each needs a row, with its place along the last two axes or more"
    }
}

proc ::pinion::internal::view::SpaceInWords {space} {
    expr {$space eq "" ? "what is not an image" : "an image of shape [join $space x]"}
}

# `samples` has the label at each pixel. Outlines are found among those, so they stay thin at any
# zoom.
proc ::pinion::internal::view::WithLabels {pixels samples options} {
    set labels [channel $samples 0]
    set opacity [dict get $options -opacity]
    if {[dict get $options -outlines]} {
        set labels [pinion::where [pinion::outlines $labels 2 -mode inner] $labels 0]
        set opacity 1
    }
    pinion::colour_labels $labels -img $pixels -opacity $opacity
}

# Rings the points that lie in a pane. `cut` and `grid` are its arguments of `section` and `sample`.
proc ::pinion::internal::view::WithPoints {pixels cut grid options} {
    set points [dict get $options -points]
    if {[pinion::size $points] == 0} {
        return $pixels
    }
    lassign [PointsInSection $points {*}$cut] rows columns
    lassign $grid top down height left across width
    set radius [expr {([dict get $options -pointsize] - 1) / 2.0}]
    pinion::vexpr {
        y = pinion::round((rows + 0.5 - top) / down)
        x = pinion::round((columns + 0.5 - left) / across)
        is_near = y >= -radius && y < height + radius && x >= -radius && x < width + radius
        y = pinion::int64(y[is_near])
        x = pinion::int64(x[is_near])
    }
    set count [pinion::size $y]
    if {$count == 0} {
        return $pixels
    }
    # So many rings would only hide each other.
    lassign [Ring [expr {$count > 20000 ? 0 : $radius}]] ring_y ring_x
    set colour [pinion::uint8 [ColourParts [dict get $options -pointcolour]]]
    pinion::vexpr {
        y = reshape(y, count, 1) + ring_y
        x = reshape(x, count, 1) + ring_x
        places = y * width + x
        is_inked = zeros(height * width, type="bool")
        is_inked[places[y >= 0 && y < height && x >= 0 && x < width]] = 1
        pinion::with_channels(pinion::where(reshape(is_inked, height, width, 1), colour, pixels))
    }
}

# The places, along two axes, of the points whose nearest element is in the section through
# `position`.
proc ::pinion::internal::view::PointsInSection {points position down across} {
    set rank [lindex [pinion::tolist [pinion::shape $points]] end]
    set points [pinion::float64 [pinion::reshape $points -1 $rank]]
    set skipped [expr {[llength $position] - $rank}]
    if {min($down, $across) < $skipped} {
        return {{} {}}
    }
    set is_inside [pinion::ones [pinion::rows $points] -type bool]
    for {set axis $skipped} {$axis < [llength $position]} {incr axis} {
        if {$axis ni [list $down $across]} {
            set index [lindex $position $axis]
            pinion::vexpr {is_inside = is_inside &&
                pinion::floor(points[:, axis - skipped] + 0.5) == index}
        }
    }
    pinion::vexpr {::list(points[is_inside, down - skipped], points[is_inside, across - skipped])}
}

# The offsets, down and across, of a ring's pixels from its middle.
proc ::pinion::internal::view::Ring {radius} {
    set reach [expr {int(ceil($radius))}]
    for {set y -$reach} {$y <= $reach} {incr y} {
        for {set x -$reach} {$x <= $reach} {incr x} {
            set outside [expr {hypot($y, $x) - $radius}]
            if {$outside <= 0.5 && $outside > -1} {
                lappend down [expr {$y}]
                lappend across [expr {$x}]
            }
        }
    }
    list $down $across
}

# A bar of a round length in the picture's lower right corner. `step` is the length of a pixel.
proc ::pinion::internal::view::DrawScaleBar {canvas step unit} {
    lassign [$canvas bbox picture] left top right bottom
    if {$right - $left < 120 || $bottom - $top < 48} {
        return
    }
    set most [expr {min(($right - $left) / 3.0, 160) * $step}]
    set power [expr {10.0 ** floor(log10($most))}]
    set length [expr {$power * ($most >= 5 * $power ? 5 : $most >= 2 * $power ? 2 : 1)}]
    set end [expr {$right - 16}]
    set start [expr {$end - round($length / $step)}]

    set text [$canvas create text [expr {($start + $end) / 2}] [expr {$bottom - 18}] -anchor s \
        -text "[format %g $length] $unit" -font [list [font actual TkDefaultFont -family] -13] \
        -fill white -tags {guide scalelabel}]
    set bar [$canvas create rectangle $start [expr {$bottom - 16}] $end [expr {$bottom - 12}] \
        -fill white -width 0 -tags {guide scalebar}]
    # A plate keeps them legible on a bright picture.
    lassign [$canvas bbox $text $bar] x1 y1 x2 y2
    $canvas lower [$canvas create rectangle [expr {$x1 - 5}] [expr {$y1 - 2}] [expr {$x2 + 5}] \
        [expr {$y2 + 5}] -fill [Colour canvas] -width 0 -tags guide] $text
}
