# The scene for images and volumes: a pane for the slice, and perhaps two for views from the sides.

oo::class create ::pinion::internal::view::Picture {
    superclass ::pinion::internal::view::Nothing

    # All but `photos` and `axes` are of the last drawing. `source` is the array, or the one channel
    # of it that a slider has chosen, and `position` the element at which the panes meet. A pane is
    # the viewport's axis across and the canvas's x at which its run starts, and then the same down.
    # `axes` has the array's axis for each of the viewport's.
    variable canvas viewport layout array photos axes options source labels position panes

    constructor {args} {
        next {*}$args
        Mixer create Colours $layout
        set rank [llength [dict get $layout space]]
        set axes [list [expr {$rank - 1}] [expr {$rank - 2}] [dict get $layout depth]]
        set panes {picture {0 0 1 0}}
        foreach name {picture below beside} {
            dict set photos $name [image create photo]
        }
        $canvas create image 0 0 -image [dict get $photos picture] -anchor nw -tags picture
    }

    destructor {
        # Tk's commands fail once the application is destroyed.
        catch {image delete {*}[dict values $photos]}
    }

    method load {new_array} {
        set array $new_array
        if {[pinion::dimensions $array] <= 2} {
            set array [pinion::with_channels [pinion::reshape $array {*}[dict get $layout space]] 0]
        }
        Colours load $array
    }

    method size {wanted} {
        lassign [my Lengths $wanted] width height depth
        set width [expr {$width + $depth}]
        set height [expr {$height + $depth}]
        set scale [expr {min(
            0.7 * [winfo screenwidth $canvas] / $width,
            0.65 * [winfo screenheight $canvas] / $height,
            max(1, floor(800 / max($width, $height))))}]
        list [expr {max(round($width * $scale), 540)}] [expr {max(round($height * $scale), 200)}]
    }

    method draw {new_options} {
        set options $new_options
        my Locate
        my PlacePanes
        set looks [Colours looks $options]

        $canvas delete guide
        my DrawPane picture $looks
        if {[my hasSides]} {
            my DrawSides $looks
        }
        set step [lindex [Steps $layout] 0]
        if {[dict get $options -scalebar] && $step ne "" && [dict get $layout unit] ne ""} {
            DrawScaleBar $canvas [expr {$step / [$viewport scale]}] [dict get $layout unit]
        }
        return $looks
    }

    method hasSides {} {
        expr {[dict size $panes] > 1}
    }

    method spotAt {x y} {
        lassign [my PaneAt $x $y] across left down top
        my PerAxis $across [expr {$x - $left}] $down [expr {$y - $top}]
    }

    method movesAt {x y right down} {
        set pane [my PaneAt $x $y]
        my PerAxis [lindex $pane 0] $right [lindex $pane 2] $down
    }

    # The options that have the panes meet at a pixel of the canvas; none if it shows no element.
    method crossAt {x y} {
        set element [my ElementAt $x $y]
        if {$element ne ""} {
            set slice [dict get $options -slice]
            set depth [dict get $layout depth]
            list -cross [lrange $element end-1 end] \
                -slice [lset slice $depth [lindex $element $depth]]
        }
    }

    method describe {args} {
        set element [expr {$args ne "" ? [my ElementAt {*}$args] : ""}]
        if {$element eq ""} {
            return
        }
        lassign [lrange $element end-1 end] y x
        set words [list "x $x" "y $y"]
        if {[my hasSides]} {
            set depth [dict get $layout depth]
            lappend words "[lindex [dict get $layout sliders] $depth] [lindex $element $depth]"
        }
        lappend words "=  [join [my Spell [part $source $element]] {  }]"
        if {[pinion::size $labels] > 0} {
            lappend words "label [part $labels $element]"
        }
        lassign [Steps $layout] across down
        if {$across ne ""} {
            lappend words [format "(%.5g, %.5g) %s" [expr {$x * $across}] [expr {$y * $down}] \
                [dict get $layout unit]]
        }
        join $words "   "
    }

    # The slice in sight, with an axis of channels if it has them.
    method plane {} {
        set picture [section $source $position [lindex $axes 1] [lindex $axes 0]]
        if {[pinion::channels $source] == 0} {
            return [channel $picture 0]
        }
        return $picture
    }

    # Enough of the slice's values in one channel, or in "all", to show how they are spread.
    method survey {chosen} {
        set picture [my plane]
        if {$chosen eq "all"} {
            set chosen [pinion::tolist [pinion::arange [dict get $layout colours]]]
        }
        pinion::vstack {*}[lmap index $chosen {survey [channel $picture $index] 16384}]
    }

    method save {name args} {
        SaveCanvas $canvas [$canvas bbox picture side] $name {*}$args
    }

    method Locate {} {
        set space [dict get $layout space]
        set slice [dict get $options -slice]
        set source $array
        if {[llength $slice] > [llength $space] - 2} {
            set source [channel $array [lindex $slice end]]
            set slice [lrange $slice 0 end-1]
        }
        set cross [dict get $options -cross]
        if {$cross eq ""} {
            set cross [lmap extent [lrange $space end-1 end] {expr {$extent / 2}}]
        }
        set position [concat $slice $cross]
        set labels [dict get $options -labels]
        if {[pinion::size $labels] > 0} {
            set labels [pinion::stretch [pinion::with_channels $labels 0] {*}$space]
        }
    }

    # The length of an element along x, y and the depth, where that along x is 1.
    method Aspect {} {
        set steps [Steps $layout]
        lmap step $steps {expr {$step eq "" ? 1.0 : double($step) / [lindex $steps 0]}}
    }

    # The array's width, height and depth in that measure. Without side views, the depth is 0.
    method Lengths {wanted} {
        set has_sides [expr {[dict get $wanted -orthogonal] && [dict get $layout depth] ne ""}]
        lmap axis $axes length [my Aspect] is_shown [list 1 1 $has_sides] {
            expr {$is_shown ? $length * [lindex [dict get $layout space] $axis] : 0}
        }
    }

    # Shares the canvas out, so that a fitted array has one scale in all the panes.
    method PlacePanes {} {
        set gap 4
        lassign [my CanvasSize] width height
        lassign [my Lengths $options] x y z
        set extent [dict get $layout extent]
        set panes {picture {0 0 1 0}}
        if {$z == 0} {
            $viewport place $extent [lrange [my Aspect] 0 1] [list $width $height]
            return
        }
        set fit [expr {min(($width - $gap) / ($x + $z), ($height - $gap) / ($y + $z))}]
        set run [expr {max(24, round($z * $fit))}]
        set depth [dict get $layout depth]
        $viewport place [list {*}$extent [lindex [dict get $layout space] $depth]] [my Aspect] \
            [list [expr {$width - $gap - $run}] [expr {$height - $gap - $run}] $run]
        $viewport follow [lindex $position $depth]
        lassign [concat {*}[$viewport span]] left columns top rows first
        dict set panes below [list 0 0 2 [expr {$top + $rows + $gap - $first}]]
        dict set panes beside [list 2 [expr {$left + $columns + $gap - $first}] 1 0]
    }

    method DrawPane {name looks} {
        lassign [dict get $panes $name] across left down top
        set spans [$viewport span]
        set places [$viewport placeAt [lmap span $spans {lindex $span 0}]]
        set grid {}
        foreach axis [list $down $across] {
            lappend grid [lindex $places $axis] [expr {1 / [lindex [$viewport scales] $axis]}] \
                [lindex $spans $axis 1]
        }
        set cut [list $position [lindex $axes $down] [lindex $axes $across]]
        set pixels [Colours mix [sample [section $source {*}$cut] {*}$grid] $looks]
        if {[dict get $options -overlays]} {
            if {[pinion::size $labels] > 0} {
                set pixels [WithLabels $pixels [sample [section $labels {*}$cut] {*}$grid] $options]
            }
            set pixels [WithPoints $pixels $cut $grid $options]
        }
        pinion::tk::put [dict get $photos $name] $pixels
        $canvas coords $name [expr {$left + [lindex $spans $across 0]}] \
            [expr {$top + [lindex $spans $down 0]}]
    }

    method DrawSides {looks} {
        # These hide the shapes that reach beyond the slice's pane.
        lassign [$canvas bbox picture] left top right bottom
        foreach corner [list [list $right 0] [list 0 $bottom]] {
            $canvas create rectangle {*}$corner {*}[my CanvasSize] -fill [Colour canvas] -width 0 \
                -tags guide
        }
        foreach name {below beside} {
            $canvas create image 0 0 -image [dict get $photos $name] -anchor nw \
                -tags [list guide side $name]
            my DrawPane $name $looks
        }
        if {[dict get $options -overlays]} {
            foreach name [dict keys $panes] {
                my DrawCross $name
            }
        }
    }

    method DrawCross {name} {
        set middles [lmap axis $axes start [$viewport origin] scale [$viewport scales] {
            expr {floor(([lindex $position $axis] + 0.5 - $start) * $scale)}
        }]
        lassign [dict get $panes $name] across x down y
        set x [expr {$x + [lindex $middles $across]}]
        set y [expr {$y + [lindex $middles $down]}]
        lassign [$canvas bbox $name] left top right bottom
        if {$x >= $left && $x < $right} {
            $canvas create line $x $top $x $bottom -fill [Colour accent] -tags {guide cross}
        }
        if {$y >= $top && $y < $bottom} {
            $canvas create line $left $y $right $y -fill [Colour accent] -tags {guide cross}
        }
    }

    method PaneAt {x y} {
        lassign [$canvas bbox picture] left top right bottom
        if {![my hasSides] || ($x < $right && $y < $bottom)} {
            return [dict get $panes picture]
        }
        dict get $panes [expr {$x >= $right ? "beside" : "below"}]
    }

    # A list for the viewport, from pairs of an axis and its item.
    method PerAxis {args} {
        set items [lrepeat [expr {[my hasSides] ? 3 : 2}] ""]
        foreach {axis item} $args {
            lset items $axis $item
        }
        return $items
    }

    # The indices of the element that a pixel of the canvas shows; empty if there is none.
    method ElementAt {x y} {
        set indices [$viewport elementAt [my spotAt $x $y]]
        if {$indices eq ""} {
            return
        }
        set element $position
        foreach index $indices axis $axes {
            if {$index ne ""} {
                lset element $axis $index
            }
        }
        return $element
    }
}
