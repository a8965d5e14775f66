# A viewer's options, but for those of its Viewport, and their checks.

proc ::pinion::internal::view::DefaultOptions {} {
    return {
        -array {} -as auto -title {} -slice {} -play {} -fps 10 -orthogonal 0 -cross {}
        -map grey -range {} -maps {} -ranges {} -visible {} -histogram 1
        -info {} -axes {} -spacing {} -unit {} -interval {} -channels {} -scalebar 1
        -labels {} -opacity 0.4 -outlines 0 -points {} -pointcolour #ffe14d -pointsize 9
        -overlays 1 -shapes {} -tool pan
    }
}

# The options that describe one array, and would mislead about one of another shape.
proc ::pinion::internal::view::DescribingOptions {} {
    dict filter [DefaultOptions] key \
        -info -axes -spacing -unit -interval -channels -labels -points -cross
}

# The pairs as a dict. Where no large array belongs, one becomes a bad word, so that no check or
# message makes its text.
proc ::pinion::internal::view::OptionsOf {words usage} {
    if {[llength $words] % 2 != 0} {
        throw {PINION USAGE} "wrong # args: should be \"$usage ?-option value ...?\""
    }
    set options {}
    foreach {option value} $words {
        set option [::pinion::internal::word $option]
        if {$option ni {-array -map -labels -points -shapes}} {
            set value [::pinion::internal::word $value]
        }
        dict set options $option $value
    }
    return $options
}

proc ::pinion::internal::view::CheckOption {option} {
    set known [list {*}[dict keys [DefaultOptions]] -centre -zoom]
    if {$option ni $known} {
        throw {PINION USAGE} "unknown option \"$option\": must be [Alternatives [lsort $known]]"
    }
}

# Gives an option's value as the viewer keeps it, if it suits the layout.
proc ::pinion::internal::view::Checked {option value layout} {
    switch -- $option {
        -slice {CheckIndices slice $value [dict get $layout stack]}
        -fps {CheckNumber $option $value 0.01 1000}
        -opacity {CheckNumber $option $value 0 1}
        -pointsize {CheckNumber $option $value 1 64}
        -pointcolour {ColourParts $value}
        -tool {CheckChoice $option $value [list pan {*}[ShapeKinds]]}
        -labels {CheckLabels $value [dict get $layout space]}
        -points {CheckPoints $value [dict get $layout space]}
        -shapes {return [CheckedShapes $value]}
        -histogram - -orthogonal - -outlines - -overlays - -scalebar {
            return [CheckedBoolean $option $value]
        }
        -cross {
            if {$value ne ""} {
                CheckIndices cross $value [lrange [dict get $layout space] end-1 end]
            }
        }
        -play {
            if {$value ne ""} {
                CheckChoice $option $value [list {*}[dict get $layout sliders] ""]
            }
        }
        -map {CheckColouring -map [Palette $value]}
        -range {
            if {$value ne ""} {
                CheckColouring -range $value
            }
        }
        -maps - -ranges - -visible {
            CheckList $option $value
            foreach item [lsearch -all -inline -not -exact $value ""] {
                if {$option eq "-visible"} {
                    CheckedBoolean $option $item
                } else {
                    Checked [string trimright $option s] $item $layout
                }
            }
        }
    }
    return $value
}

# Colouring nothing is enough to check a map or a range.
proc ::pinion::internal::view::CheckColouring {option value} {
    pinion::colour_map {} $option $value
}

proc ::pinion::internal::view::CheckIndices {name indices extents} {
    CheckList $name $indices
    if {[llength $indices] != [llength $extents]} {
        throw {PINION VALUE SHAPE} \
            "bad $name \"$indices\": this array takes a list of [llength $extents] indices"
    }
    foreach index $indices extent $extents {
        CheckIndex "$name index" $index $extent
    }
}

proc ::pinion::internal::view::CheckIndex {name index count} {
    set index [::pinion::internal::word $index]
    if {![string is entier -strict $index] || $index < 0 || $index >= $count} {
        throw {PINION VALUE INDEX} "bad $name \"$index\":\
            [expr {$count > 0 ? "must be from 0 to [expr {$count - 1}]" : "there is none"}]"
    }
}

proc ::pinion::internal::view::CheckNumber {name value least most} {
    if {![IsFinite $value] || $value < $least || $value > $most} {
        throw {PINION VALUE RANGE} "bad $name \"$value\": must be from $least to $most"
    }
}

proc ::pinion::internal::view::CheckList {name value} {
    if {![string is list $value]} {
        throw {PINION VALUE LIST} "bad $name \"$value\": must be a list"
    }
}

proc ::pinion::internal::view::CheckChoice {name value choices} {
    if {$value ni $choices} {
        throw {PINION VALUE CHOICE} "bad $name \"$value\": must be [Alternatives $choices]"
    }
}

proc ::pinion::internal::view::CheckedBoolean {name value} {
    if {![string is boolean -strict $value]} {
        throw {PINION VALUE BOOLEAN} "bad $name \"$value\": must be a boolean"
    }
    expr {bool($value)}
}

proc ::pinion::internal::view::Alternatives {choices} {
    set words [lmap choice $choices {expr {$choice eq "" ? "empty" : $choice}}]
    if {[llength $words] > 1} {
        lset words end "or [lindex $words end]"
    }
    join $words [expr {[llength $words] > 2 ? ", " : " "}]
}

proc ::pinion::internal::view::IsFinite {value} {
    expr {[string is double -strict $value] && $value == $value && abs($value) < Inf}
}

proc ::pinion::internal::view::Clamp {value least most} {
    expr {max($least, min($value, $most))}
}

# The list with one item replaced, and with empty ones before it if it was too short.
proc ::pinion::internal::view::WithItem {items index item} {
    while {[llength $items] <= $index} {
        lappend items ""
    }
    lreplace $items $index $index $item
}
