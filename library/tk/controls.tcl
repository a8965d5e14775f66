# The bars around a viewer's canvas.

oo::class create ::pinion::internal::view::Controls {
    # `viewer` is the command that runs the viewer's methods. `indices` is the slice as last shown,
    # and the array `ticked` has the options that the menus show.
    variable path viewer layout indices ticked

    constructor {its_path its_viewer} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set path $its_path
        set viewer $its_viewer

        my MakeTools [Bar $path.tools]
        canvas $path.canvas -background [Colour canvas] -highlightthickness 0 -cursor crosshair
        [Bar $path.sliders] configure -padx 4 -pady 2
        Histogram create Spread $path.histogram $viewer
        ChannelBar create Channels [Bar $path.channels] $viewer
        my MakeStatus [Bar $path.status]
        foreach part {tools canvas sliders histogram channels status} {
            grid $path.$part -sticky nsew
        }
        grid rowconfigure $path [list $path.canvas] -weight 1
        grid columnconfigure $path 0 -weight 1
    }

    method canvas {} {
        return $path.canvas
    }

    # Shows the controls that an array of this layout needs.
    method arrange {new_layout} {
        set layout $new_layout
        set groups {{out zoom in} {fit actual} tool view save}
        if {[dict get $layout scene] ne "Picture"} {
            set groups [lreplace $groups 2 3]
        }
        Flow $path.tools [lmap group $groups {lmap name $group {string cat $path.tools.$name}}]
        $path.tools.view.menu entryconfigure "Orthogonal views" \
            -state [expr {[dict get $layout depth] ne "" ? "normal" : "disabled"}]
        Channels arrange $layout
        $path.status.array configure \
            -text "[join [dict get $layout shape] " \u00d7 "]   [dict get $layout type]"

        destroy {*}[winfo children $path.sliders]
        set indices [lrepeat [llength [dict get $layout stack]] 0]
        set axis -1
        foreach extent [dict get $layout stack] name [dict get $layout sliders] {
            my MakeSlider [incr axis] $name $extent
        }
        SetGridded $path.sliders [expr {$axis >= 0}]
        grid columnconfigure $path.sliders 2 -weight 1
    }

    method show {scale options looks chosen} {
        $path.tools.zoom configure -text [format [expr {$scale < 0.1 ? "%.2g%%" : "%.0f%%"}] \
            [expr {100 * $scale}]]
        foreach option [array names ticked] {
            set ticked($option) [dict get $options $option]
        }
        $path.tools.tool configure -text "[string totitle $ticked(-tool)] \u25be"
        my ShowSliders $options

        set look [lindex $looks [expr {$chosen eq "all" ? 0 : $chosen}]]
        Channels show $looks $chosen $look
        set has_histogram \
            [expr {[dict get $options -histogram] && [dict get $layout scene] eq "Picture"}]
        SetGridded $path.histogram $has_histogram
        if {$has_histogram} {
            Spread show [$viewer Survey] [dict get $look range]
        }
    }

    method describe {text} {
        $path.status.value configure -text $text
        my FitStatus
    }

    method ShowSliders {options} {
        set indices [dict get $options -slice]
        set bar $path.sliders
        set axis -1
        foreach index $indices name [dict get $layout sliders] {
            $bar.slider[incr axis] set $index
            $bar.index$axis configure -text [my Reading $axis $index]
            $bar.play$axis configure \
                -text [expr {$name eq [dict get $options -play] ? "\u25a0" : "\u25b6"}]
        }
    }

    method Reading {axis index} {
        set last [expr {[lindex [dict get $layout stack] $axis] - 1}]
        string trim "$index / $last   [SliderPlace $layout $axis $index]"
    }

    # A scale also reports, later, the value that `show` gave it, which may be stale by then.
    method Moved {axis index} {
        if {$index != [lindex $indices $axis]} {
            lset indices $axis $index
            $viewer Slide $axis $index
        }
    }

    method MakeTools {bar} {
        Button $bar.out \u2212 $viewer Zoom 0.5
        Label $bar.zoom -width 6
        Button $bar.in + $viewer Zoom 2
        Button $bar.fit Fit $viewer configure -zoom fit
        Button $bar.actual 1:1 $viewer configure -zoom 1
        Button $bar.save Save\u2026 $viewer SaveAs

        set menu [MenuButton $bar.tool -width 9]
        dict for {tool key} [ToolKeys] {
            $menu add radiobutton -label [string totitle $tool] -accelerator $key -value $tool \
                -variable [my varname ticked](-tool) -command [list $viewer configure -tool $tool]
        }
        set menu [MenuButton $bar.view -text "View \u25be"]
        foreach {option label key} {
            -orthogonal "Orthogonal views" o
            -overlays Overlays v
            -outlines "Labels as outlines" ""
            -scalebar "Scale bar" ""
            -histogram Histogram ""
        } {
            $menu add checkbutton -label $label -accelerator $key \
                -variable [my varname ticked]($option) -command [list $viewer Toggle $option]
        }
        $menu add separator
        $menu add command -label "Trim the range" -accelerator t -command [list $viewer Trim]
        $menu add command -label "Plot the line's profile" -accelerator k \
            -command [list $viewer PlotProfile]
    }

    method MakeSlider {axis name extent} {
        set bar $path.sliders
        Button $bar.play$axis "" $viewer Play $name
        $bar.play$axis configure -width 2 -padx 2 -pady 0
        Label $bar.name$axis -text $name -foreground [Colour faint]
        scale $bar.slider$axis -orient horizontal -to [expr {$extent - 1}] -showvalue 0 -width 12 \
            -borderwidth 0 -highlightthickness 0 -sliderrelief flat -background [Colour faint] \
            -activebackground [Colour accent] -troughcolor [Colour canvas] \
            -command [list [namespace which my] Moved $axis]
        set widths [lmap back {1 2 3 4} {string length [my Reading $axis [expr {$extent - $back}]]}]
        Label $bar.index$axis -width [tcl::mathfunc::max {*}$widths] -anchor e
        grid $bar.play$axis $bar.name$axis $bar.slider$axis $bar.index$axis \
            -sticky ew -padx 2 -pady 1
    }

    method MakeStatus {bar} {
        $bar configure -padx 6 -pady 2
        grid [Label $bar.value -anchor w -width 1] \
            [Label $bar.array -foreground [Colour faint]] -sticky ew
        grid columnconfigure $bar 0 -weight 1
        bind $bar <Configure> [list [namespace which my] FitStatus]
    }

    # The array's shape gives way to the value under the pointer.
    method FitStatus {} {
        set bar $path.status
        set needed [font measure [$bar.value cget -font] "[$bar.value cget -text]      "]
        SetGridded $bar.array [expr {$needed + [winfo reqwidth $bar.array] <= [winfo width $bar]}]
    }
}
