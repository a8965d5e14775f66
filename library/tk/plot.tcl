# The scene for a vector, or for samples by channels: a `pinion::plot` with a line for each channel.

oo::class create ::pinion::internal::view::Plot {
    superclass ::pinion::internal::view::Nothing

    # `series` has the plot's number for each part of the values. `area` is that of the last
    # drawing, `origin` the place at its left, and `scale` its pixels for each sample.
    variable canvas viewport layout array photo series area origin scale

    constructor {args} {
        rename [pinion::plot] [self namespace]::Figure
        # This fails without Cairo, before the canvas has lost anything.
        Figure view
        next {*}$args
        lassign {} series area
        set photo [image create photo]
        $canvas create image 0 0 -image $photo -anchor nw -tags picture
    }

    destructor {
        # Tk's commands fail once the application is destroyed.
        catch {image delete $photo}
    }

    method plot {args} {
        Figure {*}$args
    }

    method load {new_array} {
        set channels [dict get $layout colours]
        set array \
            [pinion::with_channels [pinion::reshape $new_array [dict get $layout extent] $channels]]
        set is_complex [string match complex* [dict get $layout type]]
        foreach part [expr {$is_complex ? "real imag" : "all"}] {
            set values $array
            if {$is_complex} {
                set values [pinion::with_channels [pinion::$part $array]]
            }
            if {[dict exists $series $part]} {
                Figure update [dict get $series $part] $values
            } else {
                dict set series $part [Figure line $values -marker auto -label [my Labels $part]]
            }
        }
    }

    method save {args} {
        Figure save {*}$args
    }

    method spotAt {x y} {
        expr {$x - [lindex [my Area] 0]}
    }

    method draw {options} {
        lassign [my CanvasSize] width height
        set range [expr {[dict get $options -range] eq "" ? "auto" : [dict get $options -range]}]
        Figure configure -width [Clamp $width 1 16384] -height [Clamp $height 1 8192] -yrange [expr {
            $range eq "auto" ? "" : $range eq "full" ? [range $array full] :
                [pinion::tolist [pinion::flat $range]]
        }]
        # The area depends on the labels, and they on what is in sight.
        foreach attempt {1 2 3} {
            set placed [my Area]
            set view [my Follow]
            if {$area eq $placed} {
                break
            }
        }
        pinion::tk::put $photo [Figure pixels]
        list [dict create range [dict get $view y] rule $range]
    }

    method describe {args} {
        $canvas delete cursor
        set point [expr {$args ne "" ? [$viewport elementAt [my spotAt {*}$args]] : ""}]
        if {$point ne ""} {
            lassign $area left top - height
            set x [expr {$left + ($point + 0.5 - $origin) * $scale}]
            $canvas create line $x $top $x [expr {$top + $height}] -fill [Colour faint] \
                -dash {2 3} -tags cursor
            return "i $point   =  [join [my Spell [part $array $point]] {  }]"
        }
    }

    # The part of the canvas in which the lines are drawn: x, y, width and height.
    method Area {} {
        expr {$area ne "" ? $area : [list 0 0 {*}[my CanvasSize]]}
    }

    # Has the plot show what the viewport does, and gives its view.
    method Follow {} {
        $viewport place [dict get $layout extent] 1 [lindex [my Area] 2]
        set origin [$viewport origin]
        set scale [$viewport scale]
        set first [expr {$origin - 0.5}]
        Figure configure -xrange [list $first [expr {$first + [lindex [my Area] 2] / $scale}]]
        set view [Figure view]
        lassign [dict get $view area] left top right bottom
        set area [list $left $top [expr {$right - $left}] [expr {$bottom - $top}]]
        return $view
    }

    method Labels {part} {
        set name [dict get {all "" real real imag imaginary} $part]
        if {[dict get $layout colours] == 1} {
            return $name
        }
        lmap channel [pinion::tolist [pinion::arange [dict get $layout colours]]] {
            string trim "$channel $name"
        }
    }
}
