# Saving what a viewer's canvas shows. Tk can't draw into a file, so `snapshot` draws its items
# again.

proc ::pinion::internal::view::SaveCanvas {canvas box name args} {
    lassign $box left top right bottom
    set size [list [expr {$right - $left}] [expr {$bottom - $top}]]
    set items [lmap item [$canvas find withtag {picture || guide || outline}] {
        SnapshotItem $canvas $item $left $top
    }]
    set ground [list rectangle [list 0 0 {*}$size] [ColourNumber [Colour canvas]]]
    snapshot $name {*}$size [linsert $items 0 $ground] {*}$args
}

proc ::pinion::internal::view::SnapshotItem {canvas item left top} {
    set kind [$canvas type $item]
    # Tk's lines run through the middles of pixels.
    set offset [expr {$kind eq "line" ? 0.5 : 0}]
    set places [concat {*}[lmap {x y} [$canvas coords $item] {
        list [expr {$x - $left + $offset}] [expr {$y - $top + $offset}]
    }]]
    if {$kind eq "image"} {
        return [list image $places [pinion::tk::get [$canvas itemcget $item -image] -channels 3]]
    }
    set colour [ColourNumber [$canvas itemcget $item -fill]]
    switch $kind {
        rectangle {list rectangle $places $colour}
        line {list line $places $colour [$canvas itemcget $item -width]}
        text {
            set font [$canvas itemcget $item -font]
            lset places 1 [expr {[lindex $places 1] - [font metrics $font -descent]}]
            list text $places $colour [expr {-[lindex $font 1]}] [$canvas itemcget $item -text]
        }
    }
}

proc ::pinion::internal::view::ColourNumber {colour} {
    lassign [ColourParts $colour] red green blue
    expr {$red << 16 | $green << 8 | $blue}
}
