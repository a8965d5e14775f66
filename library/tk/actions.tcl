# What the user can ask of a viewer: the methods that its Hand, Sketch and Controls call.

oo::define ::pinion::internal::view::Viewer {
    method Point {args} {
        set pointer $args
        if {$pending eq ""} {
            my Describe
        }
    }

    method Toggle {option} {
        my configure $option [expr {![dict get $options $option]}]
    }

    method Shift {moves} {
        $viewport shift $moves
        my Schedule
    }

    method Wheel {delta x y} {
        set pointer [list $x $y]
        my Zoom [expr {$delta > 0 ? sqrt(2) : sqrt(0.5)}] [$scene spotAt $x $y]
    }

    method Zoom {factor {spot {}}} {
        $viewport magnify $factor $spot
        my Schedule
    }

    # Steps along the last axis that has a slider.
    method Turn {delta} {
        set stack [dict get $layout stack]
        if {[llength $stack] > 0} {
            set index [expr {[lindex [dict get $options -slice] end] + ($delta > 0 ? 1 : -1)}]
            my Slide end [Clamp $index 0 [expr {[lindex $stack end] - 1}]]
        }
    }

    method Slide {axis index} {
        my configure -slice [lreplace [dict get $options -slice] $axis $axis $index]
    }

    # Starts or stops playback along an axis; by default time, or else the last.
    method Play {{name ""}} {
        set playing [dict get $options -play]
        if {$name eq ""} {
            set sliders [dict get $layout sliders]
            set name [expr {$playing ne "" ? $playing :
                "t" in $sliders ? "t" : [lindex $sliders end]}]
        }
        my configure -play [expr {$name eq $playing ? "" : $name}]
    }

    method AwaitFrame {since} {
        set wait [expr {$since + round(1000.0 / [dict get $options -fps]) - [clock milliseconds]}]
        set timer [after [expr {max($wait, 1)}] [list [namespace which my] NextFrame]]
    }

    method NextFrame {} {
        set timer ""
        set axis [lsearch -exact [dict get $layout sliders] [dict get $options -play]]
        my Slide $axis [expr {
            ([lindex [dict get $options -slice] $axis] + 1) %
                [lindex [dict get $layout stack] $axis]
        }]
    }

    method Choose {channel} {
        set chosen $channel
        my Schedule
    }

    method ChosenRange {} {
        my range [expr {$chosen eq "all" ? 0 : $chosen}]
    }

    # Some of the chosen channel's values.
    method Survey {} {
        $scene survey $chosen
    }

    method SetRange {range} {
        my SetChosen -range -ranges $range
    }

    method SetMap {map} {
        my SetChosen -map -maps $map
    }

    method SetChosen {for_all for_each value} {
        if {$chosen eq "all"} {
            my configure $for_all $value
        } else {
            my SetItem $for_each $chosen $value
        }
    }

    method SetItem {option index value} {
        my configure $option [WithItem [dict get $options $option] $index $value]
    }

    # Takes a range from the user's hand, and gives whether it was a good one.
    method TryRange {low high} {
        set is_good [expr {[IsFinite $low] && [IsFinite $high] && double($low) != double($high)}]
        if {$is_good} {
            my SetRange [list $low $high]
        }
        return $is_good
    }

    # Leaves the darkest and the brightest thousandth of the slice out of the range.
    method Trim {} {
        if {[my IsPicture]} {
            my Flush
            set values [pinion::float64 [my Survey]]
            my TryRange {*}[pinion::tolist [pinion::vexpr {
                finite = pinion::where(pinion::isfinite(values), values, NaN)
                pinion::nanquantile(finite, {0.001 0.999})
            }]]
        }
    }

    method ChangeShapes {shapes} {
        my configure -shapes $shapes
        event generate $path <<ShapesChanged>> -when tail
    }

    method PlotProfile {} {
        if {![my IsPicture] || [my UsualLine] eq ""} {
            $controls describe "Draw a line to plot its profile"
            return
        }
        set table [my profile]
        set values [dict get $table value]
        set names [lmap look $looks {dict get $look name}]
        if {[dict get $layout has_alpha]} {
            lappend names alpha
        }
        pinion::plot [dict get $table distance] $values -window new -title Profile \
            -width 560 -height 340 -xlabel "Distance ([lindex [PixelSize $layout] 2])" \
            -label [expr {[llength $names] > 1 ? $names : ""}]
    }

    method SaveAs {} {
        AskAndSave $path [list [self] save]
    }
}
