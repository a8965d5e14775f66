# What the mouse and the keys do on a viewer's canvas.

oo::class create ::pinion::internal::view::Hand {
    # `gesture` is the method that a drag calls, `start` the pixel at which it began, and `last`
    # where it was before this move. `range` is the one in use at its start.
    variable viewer canvas sketch gesture start last range

    constructor {its_viewer its_canvas its_sketch} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set viewer $its_viewer
        set canvas $its_canvas
        set sketch $its_sketch
        set gesture ""
        my Bind [namespace which my] {
            <Motion> {Move %x %y}
            <Button-1> {Press %x %y}
            <Shift-Button-1> {Begin Pan %x %y}
            <Button-2> {Begin Pan %x %y}
            <Button-3> {Begin Stretch %x %y}
            <B1-Motion> {Drag %x %y}
            <B2-Motion> {Drag %x %y}
            <B3-Motion> {Drag %x %y}
            <ButtonRelease-1> {Release %x %y}
            <ButtonRelease-2> {Release %x %y}
            <ButtonRelease-3> {Release %x %y}
            <Double-Button-1> {DoubleClick %x %y}
            <Key-Escape> Escape
        }
        my Bind $sketch {
            <Key-Return> close
            <Key-Delete> remove
            <Key-BackSpace> remove
        }
        my Bind $viewer {
            <Configure> Schedule
            <Destroy> destroy
            <Leave> Point
            <MouseWheel> {Wheel %D %x %y}
            <Button-4> {Wheel 1 %x %y}
            <Button-5> {Wheel -1 %x %y}
            <Shift-MouseWheel> {Turn %D}
            <Shift-Button-4> {Turn 1}
            <Shift-Button-5> {Turn -1}
            <Key-plus> {Zoom 2}
            <Key-equal> {Zoom 2}
            <Key-minus> {Zoom 0.5}
            <Key-0> {configure -zoom fit}
            <Key-1> {configure -zoom 1}
            <Key-Prior> {Turn 1}
            <Key-Next> {Turn -1}
            <Key-Left> {Shift {40 0}}
            <Key-Right> {Shift {-40 0}}
            <Key-Up> {Shift {0 40}}
            <Key-Down> {Shift {0 -40}}
            <Key-space> Play
            <Key-a> {SetRange auto}
            <Key-t> Trim
            <Key-o> {Toggle -orthogonal}
            <Key-v> {Toggle -overlays}
            <Key-k> PlotProfile
            <Control-Key-s> SaveAs
        }
        dict for {tool key} [ToolKeys] {
            my Bind $viewer [list <Key-$key> [list configure -tool $tool]]
        }
    }

    method Bind {command calls} {
        foreach {event call} $calls {
            bind $canvas $event "[list $command] $call"
        }
    }

    method Move {x y} {
        $sketch hover $x $y
        $viewer Point $x $y
    }

    method Press {x y} {
        $viewer Flush
        set scene [$viewer Scene]
        set is_on_slice [expr {[$viewer IsPicture] && [lindex [$scene spotAt $x $y] 2] eq ""}]
        if {$is_on_slice && [$sketch press $x $y [$viewer cget -tool]]} {
            my Begin Sketch $x $y
        } elseif {$is_on_slice && [$viewer cget -tool] ne "pan"} {
            my Begin "" $x $y
        } elseif {[$scene hasSides]} {
            my Begin Cross $x $y
            my Cross $x $y
        } else {
            my Begin Pan $x $y
        }
    }

    method DoubleClick {x y} {
        if {[$sketch close]} {
            return
        }
        if {[$viewer cget -tool] eq "pan"} {
            $viewer configure -zoom fit
        } else {
            my Press $x $y
        }
    }

    method Escape {} {
        if {![$sketch cancel]} {
            $viewer configure -tool pan
        }
    }

    method Begin {new_gesture x y} {
        focus $canvas
        set gesture $new_gesture
        set start [set last [list $x $y]]
        set range [$viewer ChosenRange]
    }

    method Drag {x y} {
        if {$gesture ne ""} {
            my $gesture $x $y
            set last [list $x $y]
        }
        $viewer Point $x $y
    }

    method Release {x y} {
        if {$gesture eq "Sketch"} {
            $sketch release $x $y
        }
        set gesture ""
    }

    method Sketch {x y} {
        $sketch drag $x $y
    }

    method Cross {x y} {
        set scene [$viewer Scene]
        if {[$scene hasSides]} {
            $viewer configure {*}[$scene crossAt $x $y]
        }
    }

    method Pan {x y} {
        $viewer Shift [[$viewer Scene] movesAt {*}$start [expr {$x - [lindex $last 0]}] \
            [expr {$y - [lindex $last 1]}]]
    }

    # Dragging right narrows the range, and dragging up lowers it, which brightens the picture.
    method Stretch {x y} {
        lassign [concat $start $range] x0 y0 low high
        set half [expr {$high / 2.0 - $low / 2.0}]
        set middle [expr {$low + $half + $half * ($y - $y0) / 100.0}]
        set half [expr {$half * 2 ** (($x0 - $x) / 100.0)}]
        if {[IsFinite $half]} {
            $viewer TryRange [expr {$middle - $half}] [expr {$middle + $half}]
        }
    }
}

# The key that chooses each tool.
proc ::pinion::internal::view::ToolKeys {} {
    return {pan h rectangle r ellipse e polygon p line l point m}
}
