# From the samples of each channel to the colours on the screen.
#
# A script's own procs hide Pinion's functions from `vexpr`, so the viewer calls these by their full
# names.

# The maps that stains take in turn. An image with more channels gets a slider for them.
proc ::pinion::internal::view::StainMaps {} {
    return {green magenta cyan yellow red blue grey #ff8000}
}

# A map as `colour_map` takes it: #rrggbb stands for the table from black to that colour.
proc ::pinion::internal::view::Palette {map} {
    if {![regexp {^#[[:xdigit:]]{6}$} [::pinion::internal::word $map]]} {
        return $map
    }
    pinion::saturate [pinion::outer [pinion::linspace 0 1 256] [ColourParts $map]] uint8
}

oo::class create ::pinion::internal::view::Mixer {
    # `ranges` has those of the array that were asked for.
    variable layout array ranges

    constructor {its_layout} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set layout $its_layout
    }

    method load {new_array} {
        set array $new_array
        set ranges {}
    }

    # Each channel's look, as a scene's `draw` gives it.
    method looks {options} {
        lmap index [pinion::tolist [pinion::arange [dict get $layout colours]]] {
            set rule [my FirstGiven [lindex [dict get $options -ranges] $index] \
                [dict get $options -range] [my UsualRule]]
            set map [lindex [dict get $options -maps] $index]
            if {$map eq "" && [dict get $layout colours] == 1} {
                set map [dict get $options -map]
            } elseif {$map eq ""} {
                set map [my UsualMap $index]
            }
            set is_visible [my FirstGiven [lindex [dict get $options -visible] $index] 1]
            dict create name [my Name $index] map $map rule $rule range [my Range $index $rule] \
                is_visible [expr {bool($is_visible)}]
        }
    }

    # The uint8 RGB of a picture's samples: the channels' light adds up.
    method mix {samples looks} {
        set count [llength $looks]
        if {[my IsPlainPhotograph $looks]} {
            set pixels [pinion::vexpr {samples[:, :, 0:2]}]
        } else {
            set missing [expr {$count == 1 ? {150 110 130} : {0 0 0}}]
            set layers {}
            foreach look $looks index [pinion::tolist [pinion::arange $count]] {
                if {[dict get $look is_visible]} {
                    lappend layers [my Layer [channel $samples $index] $look $missing]
                }
            }
            set pixels [my Sum $layers [lrange [pinion::tolist [pinion::shape $samples]] 0 1]]
        }
        if {[dict get $layout has_alpha]} {
            set pixels [my OverCanvas $pixels \
                [pinion::colour_map [channel $samples $count] -map grey -range full]]
        }
        pinion::with_channels $pixels
    }

    method Layer {values look missing} {
        set colours [pinion::colour_map $values -map [Palette [dict get $look map]] \
            -range [dict get $look range] -missing $missing]
        if {[pinion::has_alpha $colours]} {
            return [my OverCanvas [pinion::vexpr {colours[:, :, 0:2]}] \
                [pinion::vexpr {colours[:, :, 3:3]}]]
        }
        return $colours
    }

    method Sum {layers shape} {
        if {[llength $layers] == 0} {
            return [pinion::zeros {*}$shape 3 -type uint8]
        }
        foreach layer [lassign $layers total] {
            set total [pinion::add_sat $total $layer]
        }
        return $total
    }

    method OverCanvas {colours alpha} {
        set ground [ColourParts [Colour canvas]]
        pinion::vexpr {
            weight = pinion::int32(alpha)
            pinion::uint8((weight .* colours + (255 - weight) .* ground + 127) / 255)
        }
    }

    # Whether the samples are already the screen's colours.
    method IsPlainPhotograph {looks} {
        if {[dict get $layout type] ne "uint8" || [llength $looks] != 3} {
            return 0
        }
        foreach look $looks map {red green blue} {
            lassign [dict get $look range] low high
            if {[dict get $look map] ne $map || $low != 0 || $high != 255 ||
                    ![dict get $look is_visible]} {
                return 0
            }
        }
        return 1
    }

    method Name {index} {
        my FirstGiven [lindex [dict get $layout channels] $index] \
            [expr {[IsPhotograph $layout] ? [my UsualMap $index] : "c$index"}]
    }

    method UsualMap {index} {
        if {[IsPhotograph $layout]} {
            return [lindex {red green blue} $index]
        }
        set name [string tolower [lindex [dict get $layout channels] $index]]
        expr {$name in [StainMaps] ? $name : [lindex [StainMaps] $index]}
    }

    # A photograph is shown as it is.
    method UsualRule {} {
        expr {[dict get $layout type] eq "uint8" &&
            ([IsPhotograph $layout] || [dict get $layout has_alpha]) ? "full" : "auto"}
    }

    # One range serves all the slices, so that they can be compared, and all the colours of a
    # photograph, so that it keeps their balance.
    method Range {index rule} {
        if {$rule ni {auto full}} {
            return [pinion::tolist [pinion::flat $rule]]
        }
        set values [channel $array $index]
        if {[dict get $layout colours] == 1 || [IsPhotograph $layout]} {
            set values $array
            set index all
        }
        if {![dict exists $ranges $rule $index]} {
            dict set ranges $rule $index [range $values $rule]
        }
        dict get $ranges $rule $index
    }

    method FirstGiven {args} {
        lsearch -inline -not -exact $args ""
    }
}
