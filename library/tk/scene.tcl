# The base of the scenes that a viewer draws on its canvas, which is also that of an empty array.

oo::class create ::pinion::internal::view::Nothing {
    variable canvas viewport layout array

    constructor {its_canvas its_viewport its_layout} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set canvas $its_canvas
        set viewport $its_viewport
        set layout $its_layout
        $canvas delete all
    }

    # Takes an array of this scene's layout.
    method load {new_array} {
        set array $new_array
    }

    # The width and height that a new canvas should have.
    method size {options} {
        return {720 400}
    }

    # Gives each channel's look: a dict of its `name`, `map`, `range`, the `rule` that gave the
    # range, and whether it `is_visible`.
    method draw {options} {
        lassign [my CanvasSize] width height
        $canvas delete all
        $canvas create text [expr {$width / 2}] [expr {$height / 2}] -text "The array is empty" \
            -fill [Colour faint]
        list {range {0 1} rule auto}
    }

    # Whether it last drew views from the sides.
    method hasSides {} {
        return 0
    }

    # The viewport's pixel for one of the canvas.
    method spotAt {x y} {
        list $x $y
    }

    # The viewport's moves for a drag that began at a pixel of the canvas.
    method movesAt {x y right down} {
        list $right $down
    }

    # The words for the element at a pixel of the canvas, if one is given.
    method describe {args} {}

    method plot {args} {
        throw {PINION USAGE} "the viewer does not show a plot"
    }

    method save {args} {
        throw {PINION VALUE EMPTY} "can't save the view of an empty array"
    }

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
