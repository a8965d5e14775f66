# The scenes that a viewer draws on its canvas: their base, and the one for images and volumes.

# The scene of an empty array, and the base of the others.
oo::class create ::pinion::internal::view::Nothing {
    variable canvas layout array

    constructor {its_canvas its_layout} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set canvas $its_canvas
        set layout $its_layout
        $canvas delete all
    }

    method layout {} {
        return $layout
    }

    # The range to use when none is given: a photograph is shown as it is.
    method usualRange {} {
        expr {[dict get $layout type] eq "uint8" && [dict get $layout channels] in {2 3 4}
            ? "full" : "auto"}
    }

    # Takes an array of this scene's layout.
    method load {new_array} {
        set array $new_array
    }

    # The width and height that a new canvas should have.
    method size {} {
        return {720 400}
    }

    # The part of the canvas in which the array is drawn: x, y, width and height.
    method area {} {
        list 0 0 {*}[my CanvasSize]
    }

    method plot {args} {
        throw {PINION USAGE} "the viewer does not show a plot"
    }

    # Gives the range of values that it used.
    method draw {viewport options} {
        lassign [my area] x y width height
        $canvas delete all
        $canvas create text [expr {$width / 2}] [expr {$height / 2}] -text "The array is empty" \
            -fill [Colour faint]
        return {0 1}
    }

    # The words for the element at `point`, which may be empty.
    method describe {point} {}

    method CanvasSize {} {
        if {[winfo ismapped $canvas] || [winfo width $canvas] > 1} {
            return [list [winfo width $canvas] [winfo height $canvas]]
        }
        list [winfo reqwidth $canvas] [winfo reqheight $canvas]
    }

    # One element or a pixel's channels, without the digits that only distract.
    method Spell {elements} {
        set digits [expr {[dict get $layout type] in {float32 complex64} ? 6 : 10}]
        lmap value [pinion::tolist $elements] {
            if {[string is entier $value] || ![regexp {\d} $value]} {
                set value
            } elseif {[regexp {^(.*[^e])([-+].*)i$} $value -> real imaginary]} {
                string cat [my Round %.${digits}g $real] [my Round %+.${digits}g $imaginary] i
            } else {
                my Round %.${digits}g $value
            }
        }
    }

    method Round {format value} {
        if {![IsFinite $value]} {
            return $value
        }
        format $format $value
    }
}

oo::class create ::pinion::internal::view::Picture {
    superclass ::pinion::internal::view::Nothing

    # `plane` is the slice in sight, and `ranges` has those of the array that were asked for.
    variable canvas layout array plane photo ranges

    constructor {args} {
        next {*}$args
        set photo [image create photo]
        $canvas create image 0 0 -image $photo -anchor nw -tags picture
    }

    destructor {
        # Tk's commands fail once the application is destroyed.
        catch {image delete $photo}
    }

    method load {new_array} {
        set array $new_array
        set ranges {}
        set channels [dict get $layout channels]
        if {$channels > 4} {
            set last [expr {[llength [dict get $layout shape]] - 1}]
            set order [linsert [pinion::tolist [pinion::arange $last]] end-2 $last]
            set array [pinion::with_channels [pinion::permute $array {*}$order] 0]
        } elseif {$channels == 0} {
            set array [pinion::with_channels $array 0]
            if {[llength [dict get $layout shape]] == 1} {
                set array [pinion::transpose $array]
            }
        }
    }

    method size {} {
        lassign [dict get $layout extent] width height
        set scale [expr {min(
            0.7 * [winfo screenwidth $canvas] / $width,
            0.7 * [winfo screenheight $canvas] / $height,
            max(1, 800 / max($width, $height)))}]
        list [expr {max(round($width * $scale), 320)}] [expr {max(round($height * $scale), 200)}]
    }

    method draw {viewport options} {
        set plane [part $array [dict get $options -slice]]
        set range [my Range [dict get $options -range]]
        set step [expr {1 / [$viewport scale]}]
        lassign [$viewport origin] x y
        lassign [concat {*}[$viewport span]] left width top height
        set pixels [sample $plane [expr {$x + ($left + 0.5) * $step}] \
            [expr {$y + ($top + 0.5) * $step}] $step $width $height]

        set colouring {}
        if {[pinion::channels $pixels] == 1} {
            set colouring [list -map [dict get $options -map] -missing {150 110 130}]
        }
        pinion::tk::put $photo $pixels -range $range {*}$colouring
        $canvas coords picture $left $top
        return $range
    }

    method describe {point} {
        if {$point ne ""} {
            lassign $point x y
            return "x $x   y $y   =  [join [my Spell [part $plane [list $y $x]]] {  }]"
        }
    }

    # One range serves all the slices, so that they can be compared.
    method Range {wanted} {
        if {$wanted ni {auto full}} {
            return [pinion::tolist [pinion::flat $wanted]]
        }
        if {![dict exists $ranges $wanted]} {
            dict set ranges $wanted [range $array $wanted]
        }
        dict get $ranges $wanted
    }
}
