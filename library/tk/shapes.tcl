# The shapes on a picture, and what they select. A shape is its kind and a list of vertices. A
# vertex is a row and a column, which are whole numbers at the middle of a pixel.

proc ::pinion::internal::view::ShapeKinds {} {
    return {rectangle ellipse polygon line point}
}

# The shapes as plain lists.
proc ::pinion::internal::view::CheckedShapes {shapes} {
    # An array is refused before it is taken for a list, which would make its text.
    if {[catch {pinion::size $shapes} size] ? ![string is list $shapes] : $size > 0} {
        throw {PINION VALUE LIST} "-shapes must be a list, with a kind and vertices for each"
    }
    lmap shape $shapes {
        if {![string is list $shape] || [llength $shape] != 2} {
            throw {PINION VALUE LIST} \
                "a shape must be a kind and its vertices, as in {line {{0 0} {5 9}}}"
        }
        CheckedShape [::pinion::internal::word [lindex $shape 0]] [lindex $shape 1]
    }
}

proc ::pinion::internal::view::CheckedShape {kind vertices} {
    CheckChoice "kind of shape" $kind [ShapeKinds]
    set count [expr {[pinion::size $vertices] / 2}]
    set shape [pinion::tolist [pinion::shape $vertices]]
    set needed [dict get {rectangle 2 ellipse 2 polygon 3 line 2 point 1} $kind]
    if {$shape ni [list [list $count 2] 2] ||
            ($kind eq "polygon" ? $count < $needed : $count != $needed)} {
        throw {PINION VALUE SHAPE} "bad vertices of shape [join $shape x]: a $kind takes\
            $needed[expr {$kind eq "polygon" ? " or more" : ""}], each a row and a column"
    }
    set vertices [pinion::tolist [pinion::reshape $vertices $count 2]]
    foreach place [concat {*}$vertices] {
        CheckNumber "place of a vertex" $place -16777216 16777216
    }
    if {$kind in {rectangle ellipse}} {
        set vertices [lmap vertex $vertices {NearestPixel $vertex}]
    }
    list $kind $vertices
}

proc ::pinion::internal::view::NearestPixel {vertex} {
    lmap place $vertex {expr {entier(floor($place + 0.5))}}
}

# The first row and column that a shape touches, and the last.
proc ::pinion::internal::view::Bounds {vertices} {
    lassign [NearestPixel [lindex $vertices 0]] top left
    lassign [list $top $left] bottom right
    foreach vertex $vertices {
        lassign [NearestPixel $vertex] row column
        set top [expr {min($top, $row)}]
        set left [expr {min($left, $column)}]
        set bottom [expr {max($bottom, $row)}]
        set right [expr {max($right, $column)}]
    }
    list $top $left $bottom $right
}

# The vertices of the line that draws a shape. Rectangles and ellipses enclose the pixels at their
# ends.
proc ::pinion::internal::view::Outline {shape} {
    lassign $shape kind vertices
    if {$kind ni {rectangle ellipse}} {
        return [expr {$kind eq "polygon" ?
            [linsert $vertices end [lindex $vertices 0]] : $vertices}]
    }
    lassign [Bounds $vertices] top left bottom right
    set directions {-1 -1 -1 1 1 1 1 -1 -1 -1}
    if {$kind eq "ellipse"} {
        set directions {}
        for {set step 0} {$step <= 96} {incr step} {
            set angle [expr {$step * acos(-1) / 48}]
            lappend directions [expr {sin($angle)}] [expr {cos($angle)}]
        }
    }
    lmap {down across} $directions {
        list [expr {($top + $bottom + $down * ($bottom - $top + 1)) / 2.0}] \
            [expr {($left + $right + $across * ($right - $left + 1)) / 2.0}]
    }
}

# A shape's length, or its width and height, in words.
proc ::pinion::internal::view::SizeOf {shape layout} {
    lassign $shape kind vertices
    lassign [PixelSize $layout] across down unit
    if {$kind eq "line"} {
        format "length %.5g %s" [LineLength $vertices $layout] $unit
    } elseif {$kind ne "point"} {
        lassign [Bounds $vertices] top left bottom right
        format "%.5g \u00d7 %.5g %s" [expr {($right - $left + 1) * $across}] \
            [expr {($bottom - $top + 1) * $down}] $unit
    }
}

# The width and the height of a pixel, and their unit.
proc ::pinion::internal::view::PixelSize {layout} {
    lassign [Steps $layout] across down
    expr {$across eq "" ? {1 1 pixels} : [list $across $down [dict get $layout unit]]}
}

proc ::pinion::internal::view::LineLength {vertices layout} {
    lassign [concat {*}$vertices] y0 x0 y1 x1
    lassign [PixelSize $layout] across down
    expr {hypot(($x1 - $x0) * $across, ($y1 - $y0) * $down)}
}

# The pixels that any of the shapes selects.
proc ::pinion::internal::view::Mask {shapes height width} {
    set mask [pinion::zeros $height $width -type bool]
    foreach shape $shapes {
        lassign [Bounds [lindex $shape 1]] top left bottom right
        set top [expr {max($top, 0)}]
        set left [expr {max($left, 0)}]
        set bottom [expr {min($bottom, $height - 1)}]
        set right [expr {min($right, $width - 1)}]
        if {$top <= $bottom && $left <= $right} {
            set inside [Inside $shape $top $left [expr {$bottom - $top + 1}] \
                [expr {$right - $left + 1}]]
            pinion::vexpr {mask[top:bottom, left:right] = mask[top:bottom, left:right] || inside}
        }
    }
    return $mask
}

# The mask of a shape, within a box of the picture.
proc ::pinion::internal::view::Inside {shape top left height width} {
    lassign $shape kind vertices
    set vertices [lmap vertex $vertices {
        list [expr {[lindex $vertex 0] - $top}] [expr {[lindex $vertex 1] - $left}]
    }]
    switch $kind {
        rectangle {pinion::ones $height $width -type bool}
        ellipse {InsideEllipse $vertices $height $width}
        polygon {InsidePolygon $vertices $height $width}
        line - point {Along $vertices $height $width}
    }
}

proc ::pinion::internal::view::InsideEllipse {vertices height width} {
    lassign [Bounds $vertices] top left bottom right
    pinion::vexpr {
        y = (2.0 * reshape(pinion::arange(height), height, 1) - top - bottom) / (bottom - top + 1)
        x = (2.0 * pinion::arange(width) - left - right) / (right - left + 1)
        y .* y + x .* x <= 1
    }
}

# A pixel is inside if an odd number of edges cross its row at its middle or to the left of that.
proc ::pinion::internal::view::InsidePolygon {vertices height width} {
    pinion::vexpr {
        starts = double(vertices)
        ends = pinion::roll(starts, 1)
        y0 = starts[:, 0:0]
        x0 = starts[:, 1:1]
        y1 = ends[:, 0:0]
        x1 = ends[:, 1:1]
        y = pinion::arange(height)
        x = pinion::clip(pinion::ceil(x0 + (y - y0) .* (x1 - x0) / (y1 - y0)), 0, width)
        places = y * (width + 1) + x
        crossings = zeros(height * (width + 1), type="int64")
        crossings[pinion::int64(places[(y0 <= y) != (y1 <= y)])] += 1
        totals = pinion::cumsum(reshape(crossings, height, width + 1), 1)
        totals[:, 0:width-1] % 2 == 1
    }
}

# A line has one pixel in each row or column, whichever it crosses more of.
proc ::pinion::internal::view::Along {vertices height width} {
    lassign [concat [NearestPixel [lindex $vertices 0]] [NearestPixel [lindex $vertices end]]] \
        y0 x0 y1 x1
    set count [expr {max(abs($y1 - $y0), abs($x1 - $x0)) + 1}]
    pinion::vexpr {
        y = pinion::int64(pinion::floor(linspace(y0, y1, count) + 0.5))
        x = pinion::int64(pinion::floor(linspace(x0, x1, count) + 0.5))
        places = y * width + x
        inside = zeros(height * width, type="bool")
        inside[places[y >= 0 && y < height && x >= 0 && x < width]] = 1
        reshape(inside, height, width)
    }
}

# The table of a picture's values along a line, which are NaN where it leaves the picture.
proc ::pinion::internal::view::Profile {picture vertices layout} {
    lassign [concat {*}$vertices] y0 x0 y1 x1
    lassign [dict get $layout extent] width height
    set count [expr {entier(ceil(hypot($x1 - $x0, $y1 - $y0))) + 1}]
    if {[string match complex* [dict get $layout type]]} {
        set picture [pinion::abs $picture]
    }
    pinion::vexpr {
        y = linspace(y0, y1, count)
        x = linspace(x0, x1, count)
        is_outside = y < -0.5 || y > height - 0.5 || x < -0.5 || x > width - 0.5
        places = pinion::stack(pinion::where(is_outside, NaN, y), x)
        values = pinion::warp(picture, places, type="float64", value=NaN)
    }
    dict create distance [pinion::linspace 0 [LineLength $vertices $layout] $count] value $values
}
