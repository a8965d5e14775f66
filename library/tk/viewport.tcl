# Which part of an array is in sight. Element i of an axis reaches from i to i + 1.
#
# Lists have an item for x; unless the array is a vector, one for y; and with side views, one for
# the depth. Each axis has a run of pixels, which the panes that show it share. In a list of pixels,
# an empty item stands for an axis that the pane does not show.

oo::class create ::pinion::internal::view::Viewport {
    # `zoom` is in pixels for each element along x, or "fit". `centre` is empty for the array's own.
    # `aspect` has the length of an element, where that along x is 1, and `size` the runs. `slice`
    # is the index along the depth that side views keep in sight.
    variable extent aspect size zoom centre slice

    constructor {} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        lassign {} extent aspect size slice
    }

    # Goes back to the whole array, unless this one has the same width and height.
    method cover {new_extent} {
        if {$new_extent ne [lrange $extent 0 1]} {
            set zoom fit
            set centre {}
            set ones [lrepeat [llength $new_extent] 1]
            my place $new_extent $ones $ones
        }
    }

    method place {new_extent new_aspect new_size} {
        if {$new_extent ne $extent} {
            set slice ""
        }
        set extent $new_extent
        set aspect $new_aspect
        set size [lmap length $new_size {expr {max($length, 1)}}]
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
        dict create -zoom $zoom -centre [concat {*}[lrange $centre 0 1]]
    }

    # The zoom as a number, held between a speck and a pixel that fills the window.
    method scale {} {
        set fit [tcl::mathfunc::min {*}[lmap pixels $size elements $extent length $aspect {
            expr {double($pixels) / $elements / $length}
        }]]
        if {$zoom eq "fit"} {
            return $fit
        }
        Clamp [expr {double($zoom)}] [expr {min($fit, 1.0) / 8}] [expr {max($fit, 256.0)}]
    }

    # For each axis, the pixels for each element.
    method scales {} {
        set scale [my scale]
        lmap length $aspect {expr {$scale * $length}}
    }

    # The place at the start of each run. The array fills the run, or else is in its middle.
    method origin {} {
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

    # For each axis, the first pixel of the run that shows the array, and how many do.
    method span {} {
        set origin [my origin]
        my EachAxis {
            set first [expr {min(max(0, round(-[lindex $origin $axis] * $scale)), $pixels - 1)}]
            list $first [Clamp [expr {round($elements * $scale)}] 1 [expr {$pixels - $first}]]
        }
    }

    # The place in the middle of a pixel.
    method placeAt {spot} {
        set origin [my origin]
        my EachAxis {
            set pixel [lindex $spot $axis]
            expr {$pixel eq "" ? "" : [lindex $origin $axis] + ($pixel + 0.5) / $scale}
        }
    }

    # The element that a pixel shows; empty if there is none.
    method elementAt {spot} {
        lmap place [my placeAt $spot] pixel $spot pixels $size elements $extent {
            if {$pixel ne "" && ($pixel < 0 || $pixel >= $pixels ||
                    $place < 0 || $place >= $elements)} {
                return
            }
            expr {$pixel eq "" ? "" : entier($place)}
        }
    }

    # Moves the array by pixels.
    method shift {moves} {
        set origin [my origin]
        set centre [my EachAxis {
            set move [lindex $moves $axis]
            expr {[lindex $origin $axis] + ($pixels / 2.0 - ($move eq "" ? 0 : $move)) / $scale}
        }]
    }

    # Zooms about a pixel; or else about the middle, and along the depth about the slice.
    method magnify {factor {spot {}}} {
        if {$slice ne "" && [lindex $spot 2] eq ""} {
            set spot [WithItem $spot 2 [my SlicePixel]]
        }
        set before [my scales]
        set origin [my origin]
        set zoom [expr {[my scale] * $factor}]
        set zoom [my scale]
        set centre [my EachAxis {
            set middle [expr {$pixels / 2.0}]
            set pixel [expr {[lindex $spot $axis] eq "" ? $middle : [lindex $spot $axis]}]
            expr {[lindex $origin $axis] + $pixel / [lindex $before $axis] +
                ($middle - $pixel) / $scale}
        }]
    }

    # Brings a new slice into sight, if it is not.
    method follow {index} {
        if {$index ne $slice} {
            set slice $index
            if {[my SlicePixel] < 0 || [my SlicePixel] >= [lindex $size 2]} {
                set centre [WithItem $centre 2 [expr {$slice + 0.5}]]
            }
        }
    }

    method SlicePixel {} {
        expr {($slice + 0.5 - [lindex [my origin] 2]) * [lindex [my scales] 2]}
    }

    # Maps a script over the axes, with the caller's `axis`, `elements`, `pixels` and `scale` set.
    method EachAxis {script} {
        uplevel 1 [list lmap axis [lrange {0 1 2} 0 [llength $extent]-1] elements $extent \
            pixels $size scale [my scales] $script]
    }
}
