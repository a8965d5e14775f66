# Which part of an array is in sight. Element i of an axis reaches from i to i + 1. Lists have an
# item for x and, unless the array is a vector, one for y.

oo::class create ::pinion::internal::view::Viewport {
    # `zoom` is in pixels for each element, or "fit". `centre` is empty for the array's own.
    # `corner` and `size` are those of the area of the canvas.
    variable extent zoom centre corner size

    constructor {} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set extent {}
        my place {0 0 1 1}
    }

    method cover {new_extent} {
        if {$new_extent ne $extent} {
            set extent $new_extent
            set zoom fit
            set centre {}
        }
    }

    method place {area} {
        set corner [lrange $area 0 1]
        set size [lmap length [lrange $area 2 3] {expr {max($length, 1)}}]
    }

    method check {options} {
        dict for {option value} $options {
            if {$option eq "-zoom" && $value ne "fit" && !([IsFinite $value] && $value > 0)} {
                throw {PINION VALUE RANGE} "bad zoom \"$value\": must be \"fit\" or above 0"
            }
            if {$option eq "-centre" && (![string is list $value] || [llength $value] > 2 ||
                    0 in [lmap part $value {IsFinite $part}])} {
                throw {PINION VALUE RANGE} "bad centre \"$value\": must be x and y, or empty"
            }
        }
    }

    method configure {options} {
        if {[dict exists $options -zoom]} {
            set zoom [dict get $options -zoom]
        }
        if {[dict exists $options -centre]} {
            set centre [dict get $options -centre]
        }
    }

    method options {} {
        dict create -zoom $zoom -centre $centre
    }

    # The zoom as a number, held between a speck and a pixel that fills the window.
    method scale {} {
        set fit [tcl::mathfunc::min {*}[my EachAxis {expr {double($pixels) / $elements}}]]
        if {$zoom eq "fit"} {
            return $fit
        }
        Clamp [expr {double($zoom)}] [expr {min($fit, 1.0) / 8}] [expr {max($fit, 256.0)}]
    }

    # The place at the area's top left. The array fills the area, or else is in its middle.
    method origin {} {
        set scale [my scale]
        my EachAxis {
            set spare [expr {$elements - $pixels / $scale}]
            if {$spare <= 0 || [lindex $centre $axis] eq ""} {
                set place [expr {$spare / 2}]
            } else {
                set place [Clamp [expr {[lindex $centre $axis] - $pixels / $scale / 2}] 0 $spare]
            }
            # Whole pixels keep elements of equal size at a zoom such as 2.
            expr {round($place * $scale) / $scale}
        }
    }

    # For each axis, the first pixel of the area that shows the array, and how many do.
    method span {} {
        set scale [my scale]
        set origin [my origin]
        my EachAxis {
            set first [expr {max(0, round(-[lindex $origin $axis] * $scale))}]
            list $first [Clamp [expr {round($elements * $scale)}] 1 [expr {$pixels - $first}]]
        }
    }

    # The element that a pixel of the canvas shows; empty if there is none.
    method elementAt {args} {
        set scale [my scale]
        set origin [my origin]
        set point [my EachAxis {
            set pixel [expr {[lindex $args $axis] - [lindex $corner $axis]}]
            set index [expr {entier(floor([lindex $origin $axis] + ($pixel + 0.5) / $scale))}]
            set is_inside [expr {$pixel >= 0 && $pixel < $pixels && $index < $elements}]
            expr {$is_inside ? max($index, -1) : -1}
        }]
        expr {-1 in $point ? "" : $point}
    }

    # Moves the array by pixels.
    method shift {args} {
        set scale [my scale]
        set origin [my origin]
        set centre [my EachAxis {
            expr {[lindex $origin $axis] + ($pixels / 2.0 - [lindex $args $axis]) / $scale}
        }]
    }

    # Zooms about a pixel of the canvas, or about the middle.
    method magnify {factor args} {
        set before [my scale]
        set origin [my origin]
        set zoom [expr {$before * $factor}]
        set zoom [my scale]
        set centre [my EachAxis {
            set middle [expr {$pixels / 2.0}]
            set pixel [expr {$args eq "" ? $middle : [lindex $args $axis] - [lindex $corner $axis]}]
            expr {[lindex $origin $axis] + $pixel / $before + ($middle - $pixel) / $zoom}
        }]
    }

    # Maps a script over the axes, with the caller's `axis`, `elements` and `pixels` set.
    method EachAxis {script} {
        set count [llength $extent]
        uplevel 1 [list lmap axis [lrange {0 1} 0 $count-1] elements $extent \
            pixels [lrange $size 0 $count-1] $script]
    }
}
