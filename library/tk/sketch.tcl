# Shapes on the canvas: showing them, and letting the pointer draw, move and reshape them.

oo::class create ::pinion::internal::view::Sketch {
    # `selected` is the index of a shape, or empty. `draft` is that shape as the pointer has it now;
    # a new one has the index after the last. `grip` is the vertex that the pointer holds, or "all",
    # and `anchor` the pixel at which it took hold.
    variable viewer canvas viewport layout shapes selected draft grip anchor

    constructor {its_viewer its_canvas its_viewport} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set viewer $its_viewer
        set canvas $its_canvas
        set viewport $its_viewport
        lassign {} shapes selected draft
    }

    # Shows the viewer's shapes, on a picture of this layout.
    method show {new_shapes new_layout} {
        if {[llength $new_shapes] != [llength $shapes] ||
                [dict get $new_layout scene] ne "Picture"} {
            set draft ""
            set selected [expr {$selected < [llength $new_shapes] ? $selected : ""}]
        }
        set shapes $new_shapes
        set layout $new_layout
        my Draw
    }

    method selected {} {
        expr {$draft eq "" ? $selected : ""}
    }

    method describe {} {
        if {$selected ne "" && [dict get $layout scene] eq "Picture"} {
            SizeOf [lindex [my Current] $selected] $layout
        }
    }

    # Gives whether the press was for a shape, in which case `drag` and `release` should follow.
    method press {x y tool} {
        set anchor [list $x $y]
        if {[my IsOpenPolygon]} {
            my ExtendPolygon $x $y
            return 1
        }
        # Another button may have cut the last drag short.
        my cancel
        if {[set grip [my Touched $x $y handle]] ne ""} {
            set draft [lindex $shapes $selected]
        } elseif {$tool ne "pan"} {
            set selected [llength $shapes]
            set count [expr {$tool eq "point" ? 1 : 2}]
            set draft [list $tool [lrepeat $count [my VertexAt $tool $x $y]]]
            set grip end
        } elseif {[set selected [my Touched $x $y outline]] ne ""} {
            set draft [lindex $shapes $selected]
            set grip all
        }
        my Draw
        expr {$draft ne ""}
    }

    method drag {x y} {
        if {$draft eq ""} {
            return
        }
        if {$grip eq "all"} {
            lset draft 1 [my Moved [lindex $shapes $selected 1] $x $y]
        } else {
            lset draft 1 $grip [my VertexAt [lindex $draft 0] $x $y]
        }
        my Draw
    }

    # The last vertex of a new polygon follows the pointer between clicks.
    method hover {x y} {
        if {[my IsOpenPolygon]} {
            my drag $x $y
        }
    }

    method release {x y} {
        if {$draft eq "" || [my IsOpenPolygon]} {
            return
        }
        # A click selects, and draws nothing but a point.
        if {[list $x $y] eq $anchor && ($grip ne "end" || [lindex $draft 0] ne "point")} {
            my cancel
        } else {
            my Commit [my Current]
        }
    }

    # Ends a new polygon, and gives whether there was one.
    method close {} {
        if {![my IsOpenPolygon]} {
            return 0
        }
        lset draft 1 [lrange [lindex $draft 1] 0 end-1]
        if {[llength [lindex $draft 1]] >= 3} {
            my Commit [my Current]
        } else {
            my cancel
        }
        return 1
    }

    # Drops what the pointer was doing, and gives whether it was doing anything.
    method cancel {} {
        set was_busy [expr {$draft ne ""}]
        set draft ""
        if {$selected eq [llength $shapes]} {
            set selected ""
        }
        my Draw
        return $was_busy
    }

    method remove {} {
        if {![my cancel] && $selected ne ""} {
            set remaining [lreplace $shapes $selected $selected]
            set selected ""
            my Commit $remaining
        }
    }

    method Commit {new_shapes} {
        set draft ""
        set shapes $new_shapes
        $viewer ChangeShapes $shapes
    }

    method IsOpenPolygon {} {
        expr {[lindex $draft 0] eq "polygon" && $selected == [llength $shapes]}
    }

    method ExtendPolygon {x y} {
        my drag $x $y
        lassign [my PixelsOf [lrange [lindex $draft 1] 0 0]] first_x first_y
        if {[llength [lindex $draft 1]] > 3 && hypot($x - $first_x, $y - $first_y) <= 5} {
            my close
        } else {
            lset draft 1 end+1 [lindex $draft 1 end]
            my Draw
        }
    }

    # The shapes, with the draft among them.
    method Current {} {
        expr {$draft eq "" ? $shapes : [WithItem $shapes $selected $draft]}
    }

    # The number of the topmost handle or outline that is near a pixel; empty if there is none.
    method Touched {x y tag} {
        set near [$canvas find overlapping [expr {$x - 3}] [expr {$y - 3}] \
            [expr {$x + 3}] [expr {$y + 3}]]
        foreach item [lreverse $near] {
            lassign [$canvas gettags $item] - kind number
            if {$kind eq $tag} {
                return [string trimleft $number #]
            }
        }
    }

    # The vertex at a pixel of the canvas, held within the picture. Boxes are of whole pixels.
    method VertexAt {kind x y} {
        set is_box [expr {$kind in {rectangle ellipse}}]
        set places [lrange [$viewport placeAt [list $x $y]] 0 1]
        lreverse [lmap place $places elements [dict get $layout extent] {
            if {$is_box} {
                Clamp [expr {entier(floor($place))}] 0 [expr {$elements - 1}]
            } else {
                expr {round(1000 * ([Clamp $place 0 $elements] - 0.5)) / 1000.0}
            }
        }]
    }

    # The vertices, moved by whole elements as far as the pointer has gone.
    method Moved {vertices x y} {
        lassign [$viewport scales] across down
        set right [expr {round(($x - [lindex $anchor 0]) / $across)}]
        set lower [expr {round(($y - [lindex $anchor 1]) / $down)}]
        lmap vertex $vertices {
            list [expr {[lindex $vertex 0] + $lower}] [expr {[lindex $vertex 1] + $right}]
        }
    }

    # The canvas's x and y for each vertex.
    method PixelsOf {vertices} {
        lassign [$viewport origin] left top
        lassign [$viewport scales] across down
        concat {*}[lmap {row column} [concat {*}$vertices] {
            list [expr {floor(($column + 0.5 - $left) * $across)}] \
                [expr {floor(($row + 0.5 - $top) * $down)}]
        }]
    }

    method Draw {} {
        $canvas delete shape
        if {[dict get $layout scene] ne "Picture"} {
            return
        }
        set index -1
        foreach shape [my Current] {
            set pixels [my PixelsOf [Outline $shape]]
            if {[lindex $shape 0] eq "point"} {
                set pixels [my Plus {*}$pixels]
            }
            set tags [list shape outline #[incr index]]
            $canvas create line $pixels -fill [Colour canvas] -width 3 -tags $tags
            $canvas create line $pixels -fill [Colour shape] -tags $tags
        }
        if {$selected ne ""} {
            my DrawHandles [lindex [my Current] $selected]
        }
        if {$index >= 0} {
            $canvas raise shape picture
        }
    }

    method DrawHandles {shape} {
        set index -1
        foreach {x y} [my PixelsOf [lindex $shape 1]] {
            $canvas create rectangle [expr {$x - 3}] [expr {$y - 3}] [expr {$x + 3}] \
                [expr {$y + 3}] -fill white -outline [Colour canvas] \
                -tags [list shape handle #[incr index]]
        }
    }

    # One line that draws a plus sign.
    method Plus {x y} {
        concat {*}[lmap {right down} {-6 0 6 0 0 0 0 -6 0 6} {
            list [expr {$x + $right}] [expr {$y + $down}]
        }]
    }
}
