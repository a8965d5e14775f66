# What the axes of a viewer's array mean.

# `form` is auto, image or plot. Gives a dict:
#
#   scene     the class that draws the array
#   extent    its width and height, or a plot's number of samples
#   stack     the extents of the axes before those, each of which gets a slider
#   channels  the number of channels that make a pixel, or 0 if the last axis is not marked;
#             for a plot, its number of lines
#   shape, type
proc ::pinion::internal::view::Layout {array form} {
    set shape [pinion::tolist [pinion::shape $array]]
    set channels [pinion::channels $array]
    set axes [expr {$channels > 0 ? [lrange $shape 0 end-1] : $shape}]
    set layout [dict create shape $shape type [pinion::dtype $array] channels $channels stack {}]
    set size [tcl::mathop::* {*}$shape]

    if {$size == 0} {
        return [dict replace $layout scene Nothing extent {1 1}]
    }
    if {$form ne "image" && $channels <= 1 && [llength $axes] <= 2 && $size in $shape} {
        return [dict replace $layout scene Plot extent $size channels 1]
    }
    if {$form eq "plot" || ($form eq "auto" && [IsRecording $shape $channels])} {
        if {[llength $shape] > 2 || [lindex $shape end] > 1024} {
            throw {PINION VALUE SHAPE} "can't plot shape [join $shape x]: it must be samples by\
                at most 1024 channels"
        }
        lassign [list {*}$shape 1] samples channels
        return [dict replace $layout scene Plot extent $samples channels $channels]
    }
    # More channels than a pixel has are shown one at a time.
    if {$channels > 4 && [llength $axes] >= 2} {
        dict set layout stack [list {*}[lrange $axes 0 end-2] $channels]
    } elseif {[llength $axes] >= 2} {
        dict set layout stack [lrange $axes 0 end-2]
    } else {
        set axes [linsert $shape 0 {*}[lrepeat [expr {2 - [llength $shape]}] 1]]
        dict set layout channels 0
    }
    dict replace $layout scene Picture extent [lreverse [lrange $axes end-1 end]]
}

# Whether a shape is likelier to be samples by channels than an image.
proc ::pinion::internal::view::IsRecording {shape marked_channels} {
    lassign $shape rows columns
    expr {[llength $shape] == 2 &&
        ($marked_channels > 0 ? $columns <= 64 : $columns <= 16 && $rows >= 25 * $columns)}
}

proc ::pinion::internal::view::CheckSlice {slice stack} {
    if {[llength $slice] != [llength $stack]} {
        throw {PINION VALUE SHAPE} \
            "bad slice \"$slice\": this array takes a list of [llength $stack] indices"
    }
    foreach index $slice extent $stack {
        if {![string is entier -strict $index] || $index < 0 || $index >= $extent} {
            throw {PINION VALUE INDEX} \
                "bad slice index \"$index\": must be from 0 to [expr {$extent - 1}]"
        }
    }
}

# The slice of a new array that is nearest to an old one; or its middle, if they are not alike.
proc ::pinion::internal::view::NearestSlice {slice stack} {
    if {[llength $slice] != [llength $stack]} {
        return [lmap extent $stack {expr {$extent / 2}}]
    }
    lmap index $slice extent $stack {expr {min($index, $extent - 1)}}
}
