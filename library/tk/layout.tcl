# What the axes of a viewer's array mean.

# The dict of `iminfo`, with the options that override its keys. What is unknown is empty.
proc ::pinion::internal::view::Calibration {options} {
    set info [dict get $options -info]
    CheckList -info $info
    if {[llength $info] % 2 != 0} {
        throw {PINION VALUE LIST} "bad -info \"$info\": must be a dict, as from iminfo"
    }
    set calibration {}
    foreach key {axes spacing unit interval channels} {
        set value [dict get $options -$key]
        if {$value eq "" && [dict exists $info $key]} {
            set value [dict get $info $key]
        }
        dict set calibration $key $value
    }
    dict with calibration {}
    CheckList -channels $channels
    CheckList -axes $axes
    set names [lsearch -all -inline -not -exact $axes i]
    if {[llength [lsort -unique $names]] != [llength $names]} {
        throw {PINION VALUE AXIS} "bad -axes \"$axes\": each name may be used once"
    }
    CheckList -spacing $spacing
    if {[llength $spacing] > 3} {
        throw {PINION VALUE SHAPE} "bad -spacing \"$spacing\": must be one step, {y x} or {z y x}"
    }
    foreach step $spacing {
        CheckNumber -spacing $step 1e-30 1e30
        CheckNumber "ratio of steps in -spacing" \
            [expr {double($step) / [lindex $spacing end]}] 1e-6 1e6
    }
    if {$interval ne ""} {
        CheckNumber -interval $interval 0 1e30
    }
    dict replace $calibration unit [ShownUnit $unit]
}

# The spacing of -info holds only in its own unit, and for a picture on the grid that it describes.
proc ::pinion::internal::view::CheckInheritedSpacing {options layout} {
    set info [dict merge {spacing {} unit {} axes {} shape {}} [dict get $options -info]]
    if {[dict get $options -spacing] ne "" || [dict get $info spacing] eq ""} {
        return
    }
    lassign [lmap key {unit axes shape} {dict get $info $key}] unit axes shape
    if {$unit ne "" && [ShownUnit $unit] ne [dict get $layout unit]} {
        throw {PINION VALUE CHOICE} "the spacing of -info is in $unit: give -spacing with -unit"
    }
    if {[dict get $layout scene] ne "Picture" || [llength $shape] != [llength $axes]} {
        return
    }
    set space [dict get $layout space]
    set names [list {*}[lrange [dict get $layout sliders] 0 [llength $space]-3] y x]
    set is_on_grid [expr {[PlaneNames [dict get $layout axes]] eq [PlaneNames $axes]}]
    foreach name $names extent $space {
        set axis [lsearch -exact $axes $name]
        if {$name in {z y x} && $axis >= 0 && $extent != [lindex $shape $axis]} {
            set is_on_grid 0
        }
    }
    if {!$is_on_grid} {
        throw {PINION VALUE SHAPE} "the [join $space x] image is not on the grid of -info, of\
            [join $shape x]: give -spacing"
    }
}

# Those of the rows and the columns.
proc ::pinion::internal::view::PlaneNames {axes} {
    lrange [lsearch -all -inline -not -exact $axes c] end-1 end
}

proc ::pinion::internal::view::ShownUnit {unit} {
    expr {$unit eq "um" ? "\u00b5m" : $unit}
}

# The array with the axis that is named c as its channels.
proc ::pinion::internal::view::WithNamedChannels {array axes} {
    set rank [pinion::dimensions $array]
    set axis [lsearch -exact $axes c]
    if {$axis < 0 || [llength $axes] != $rank || $rank < 2} {
        return $array
    }
    set order [lreplace [pinion::tolist [pinion::arange $rank]] $axis $axis]
    pinion::with_channels [pinion::permute $array {*}$order $axis]
}

# `form` is auto, image or plot. Gives the calibration, with these keys too:
#
#   scene     the class that draws the array
#   extent    its width and height, or a plot's number of samples
#   space     an image's shape without its channels
#   stack     the extent of each slider: those of the axes before the rows, and then that of the
#             channels if they are too many to mix
#   sliders   their names
#   depth     the axis that side views run along; empty if there is none
#   colours   how many channels are mixed, without alpha; for a plot, its number of lines
#   shape, type, has_alpha
proc ::pinion::internal::view::Layout {array form calibration} {
    set shape [pinion::tolist [pinion::shape $array]]
    set channels [pinion::channels $array]
    set space [expr {$channels > 0 ? [lrange $shape 0 end-1] : $shape}]
    set layout [dict replace $calibration shape $shape type [pinion::dtype $array] has_alpha 0 \
        colours 1 space {} stack {} sliders {} depth {}]
    set size [tcl::mathop::* {*}$shape]

    if {$size == 0} {
        return [dict replace $layout scene Nothing extent {1 1}]
    }
    if {$form ne "image" && $channels <= 1 && [llength $space] <= 2 && $size in $shape} {
        return [dict replace $layout scene Plot extent $size]
    }
    if {$form eq "plot" || ($form eq "auto" && [IsRecording $shape $channels])} {
        if {[llength $shape] > 2 || [lindex $shape end] > 1024} {
            throw {PINION VALUE SHAPE} "can't plot shape [join $shape x]: it must be samples by\
                at most 1024 channels"
        }
        lassign [list {*}$shape 1] samples channels
        return [dict replace $layout scene Plot extent $samples colours $channels]
    }
    if {[llength $space] < 2} {
        set space [lrange [linsert $shape 0 1] end-1 end]
        set channels 0
    }
    PictureLayout $layout $space $channels [pinion::has_alpha $array]
}

proc ::pinion::internal::view::PictureLayout {layout space channels has_alpha} {
    set stack [lrange $space 0 end-2]
    set sliders [SliderNames [dict get $layout axes] $space]
    if {[llength $stack] > 0} {
        set depth [lsearch -exact $sliders z]
        dict set layout depth [expr {$depth >= 0 ? $depth : [llength $stack] - 1}]
    }
    # The names of a file's channels do not say which of them an array has kept.
    if {[llength [dict get $layout channels]] > $channels} {
        dict set layout channels {}
    }
    if {$channels > [llength [StainMaps]]} {
        lappend stack $channels
        lappend sliders c
    } elseif {$channels > 0} {
        dict set layout has_alpha $has_alpha
        dict set layout colours [expr {$channels - $has_alpha}]
    }
    dict replace $layout scene Picture space $space stack $stack sliders $sliders \
        extent [lreverse [lrange $space end-1 end]]
}

# A single picture needs no names, so a stack's also serve for its planes and projections. `iminfo`
# calls any axis of unknown meaning i.
proc ::pinion::internal::view::SliderNames {axes space} {
    set count [expr {[llength $space] - 2}]
    set names [lsearch -all -inline -not -exact $axes c]
    if {$count > 0 && [llength $axes] > 0 && [llength $names] != [llength $space]} {
        throw {PINION VALUE AXIS} "the axes \"$axes\" do not fit shape [join $space x]: give -axes\
            with [llength $space] names"
    }
    lmap axis [pinion::tolist [pinion::arange $count]] {
        set name [lindex $names $axis]
        expr {$name ni {"" i} ? $name : $axis == $count - 1 ? "slice" : "axis$axis"}
    }
}

# Whether a shape is likelier to be samples by channels than an image.
proc ::pinion::internal::view::IsRecording {shape marked_channels} {
    lassign $shape rows columns
    expr {[llength $shape] == 2 &&
        ($marked_channels > 0 ? $columns <= 64 : $columns <= 16 && $rows >= 25 * $columns)}
}

# Whether the channels are the red, green and blue of a photograph, and not stains.
proc ::pinion::internal::view::IsPhotograph {layout} {
    expr {[dict get $layout colours] == 3 &&
        [string tolower [lrange [dict get $layout channels] 0 2]] in {{} {red green blue}}}
}

# The steps along x, y and the depth, each of which is empty if it is unknown.
proc ::pinion::internal::view::Steps {layout} {
    set spacing [dict get $layout spacing]
    lassign [expr {[llength $spacing] == 1 ? [lrepeat 3 {*}$spacing] : [lreverse $spacing]}] x y z
    set depth [dict get $layout depth]
    list $x $y [expr {$depth ne "" && [lindex [dict get $layout sliders] $depth] ne "t" ? $z : ""}]
}

# Where an index of a slider lies, in words; empty if that is unknown.
proc ::pinion::internal::view::SliderPlace {layout axis index} {
    dict with layout {}
    set step [lindex [Steps $layout] 2]
    if {[lindex $sliders $axis] eq "c"} {
        lindex $channels $index
    } elseif {[lindex $sliders $axis] eq "t" && $interval ne ""} {
        format "%.5g s" [expr {$index * $interval}]
    } elseif {$axis eq $depth && $step ne ""} {
        format "%.5g %s" [expr {$index * $step}] $unit
    }
}

# The slice of a new array that is nearest to an old one; or its middle, if they are not alike.
proc ::pinion::internal::view::NearestSlice {slice layout} {
    set stack [dict get $layout stack]
    if {[llength $slice] == [llength $stack]} {
        return [lmap index $slice extent $stack {expr {min($index, $extent - 1)}}]
    }
    lmap extent $stack name [dict get $layout sliders] {expr {$name eq "t" ? 0 : $extent / 2}}
}
