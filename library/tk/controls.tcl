# A viewer's widgets. They are Tk's classic ones, which take their colours without changing the
# application's theme.

proc ::pinion::internal::view::Colour {role} {
    dict get {
        canvas #17191d  bar #24272d  raised #383d46  active #4a515d
        text #e2e5ea  faint #969eab  accent #5fb2ff
    } $role
}

oo::class create ::pinion::internal::view::Controls {
    # `viewer` is the command that runs the viewer's methods. `ends` and `indices` have the range
    # and the slice as last shown.
    variable path viewer ramp ends indices

    constructor {its_path its_viewer} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set path $its_path
        set viewer $its_viewer
        set ramp [image create photo]
        set ends {low {} high {}}

        canvas $path.canvas -background [Colour canvas] -highlightthickness 0 -cursor crosshair
        foreach bar {tools sliders status} {
            frame $path.$bar -background [Colour bar] -padx 6 -pady 4
        }
        my MakeTools $path.tools
        pack [my Label $path.status.array -foreground [Colour faint]] -side right
        pack [my Label $path.status.value -anchor w -width 1] -side left -fill x -expand 1
        foreach part {tools canvas sliders status} {
            grid $path.$part -sticky nsew
        }
        grid rowconfigure $path [list $path.canvas] -weight 1
        grid columnconfigure $path 0 -weight 1
    }

    destructor {
        # Tk's commands fail once the application is destroyed.
        catch {image delete $ramp}
    }

    method canvas {} {
        return $path.canvas
    }

    # Shows the controls that an array of this layout needs.
    method arrange {layout} {
        set is_mapped [expr {
            [dict get $layout scene] eq "Picture" && [dict get $layout channels] ni {2 3 4}
        }]
        grid [expr {$is_mapped ? "configure" : "remove"}] $path.tools.map
        $path.status.array configure \
            -text "[join [dict get $layout shape] " \u00d7 "]   [dict get $layout type]"

        destroy {*}[winfo children $path.sliders]
        set indices [lrepeat [llength [dict get $layout stack]] 0]
        set axis -1
        foreach extent [dict get $layout stack] {
            my MakeSlider [incr axis] $extent
        }
        grid [expr {$axis >= 0 ? "configure" : "remove"}] $path.sliders
        grid columnconfigure $path.sliders 1 -weight 1
    }

    method showMap {map} {
        set name [::pinion::internal::word $map]
        set levels [pinion::stretch [pinion::linspace 0 1 64] 14 64]
        pinion::tk::put $ramp $levels -map $map
        $path.tools.map configure \
            -text " [expr {$name in [pinion::colour_maps] ? $name : {table}}]"
    }

    method show {scale range options} {
        $path.tools.zoom configure -text [format [expr {$scale < 0.1 ? "%.2g%%" : "%.0f%%"}] \
            [expr {100 * $scale}]]
        set is_auto [expr {[dict get $options -range] eq "auto"}]
        $path.tools.auto configure -foreground [Colour [expr {$is_auto ? "accent" : "text"}]]
        foreach end {low high} value $range {
            # What the user is typing stays, though new frames arrive.
            set is_edited [expr {[$path.tools.$end get] ne [lindex [dict get $ends $end] 1]}]
            if {!$is_edited} {
                my ShowEnd $end $value
            }
        }
        set indices [dict get $options -slice]
        set axis -1
        foreach index $indices {
            set slider $path.sliders.slider[incr axis]
            $slider set $index
            $path.sliders.index$axis configure -text "$index / [format %.0f [$slider cget -to]]"
        }
    }

    method describe {text} {
        $path.status.value configure -text $text
    }

    method ShowEnd {end value} {
        dict set ends $end [list $value [format %.5g $value]]
        $path.tools.$end delete 0 end
        $path.tools.$end insert 0 [lindex [dict get $ends $end] 1]
    }

    # Hands a typed end to the viewer. The other end keeps the digits that its entry leaves out.
    method Enter {end} {
        set text [string trim [$path.tools.$end get]]
        lassign [dict get $ends $end] value shown
        if {$text eq $shown} {
            return
        }
        set range [dict map {name pair} $ends {lindex $pair 0}]
        if {[$viewer TryRange {*}[dict values [dict replace $range $end $text]]]} {
            set value $text
        }
        my ShowEnd $end $value
    }

    # A scale also reports, later, the value that `show` gave it, which may be stale by then.
    method Moved {axis index} {
        if {$index != [lindex $indices $axis]} {
            lset indices $axis $index
            $viewer Slide $axis $index
        }
    }

    method MakeTools {bar} {
        my Button $bar.out \u2212 Zoom 0.5
        my Label $bar.zoom -width 7
        my Button $bar.in + Zoom 2
        my Button $bar.fit Fit configure -zoom fit
        my Button $bar.actual 1:1 configure -zoom 1
        my Label $bar.gap
        my MakeMapMenu $bar.map
        foreach end {low high} {
            entry $bar.$end -width 9 -justify center -relief flat -highlightthickness 1 \
                -background [Colour canvas] -foreground [Colour text] \
                -insertbackground [Colour text] -highlightbackground [Colour raised] \
                -highlightcolor [Colour accent]
            foreach event {<Return> <KP_Enter> <FocusOut>} {
                bind $bar.$end $event [list [namespace which my] Enter $end]
            }
        }
        my Button $bar.auto Auto configure -range auto
        grid {*}[lmap name {out zoom in fit actual gap map low high auto} {string cat $bar.$name}] \
            -padx 2 -sticky ns
        grid columnconfigure $bar [list $bar.gap] -weight 1
    }

    method MakeMapMenu {button} {
        menubutton $button {*}[my Flat] -menu $button.menu -image $ramp -compound left -anchor w \
            -width [expr {64 + [font measure TkDefaultFont " coolwarm"]}] -padx 4 -pady 2
        menu $button.menu -tearoff 0 -relief flat -activeborderwidth 0 {*}[my Colours]
        foreach name [pinion::colour_maps] {
            $button.menu add command -label $name -command [list $viewer configure -map $name]
        }
    }

    method MakeSlider {axis extent} {
        set bar $path.sliders
        my Label $bar.name$axis -text [expr {$axis == 0 ? "slice" : ""}] -foreground [Colour faint]
        scale $bar.slider$axis -orient horizontal -to [expr {$extent - 1}] -showvalue 0 -width 12 \
            -borderwidth 0 -highlightthickness 0 -sliderrelief flat -background [Colour faint] \
            -activebackground [Colour accent] -troughcolor [Colour canvas] \
            -command [list [namespace which my] Moved $axis]
        my Label $bar.index$axis -width [expr {2 * [string length $extent] + 3}] -anchor e
        grid $bar.name$axis $bar.slider$axis $bar.index$axis -sticky ew -padx 2
    }

    method Button {name text args} {
        button $name {*}[my Flat] -text $text -padx 9 -pady 3 -command [list $viewer {*}$args]
    }

    method Label {name args} {
        label $name -background [Colour bar] -foreground [Colour text] {*}$args
    }

    method Flat {} {
        list -relief flat -borderwidth 0 -highlightthickness 0 {*}[my Colours]
    }

    method Colours {} {
        list -background [Colour raised] -foreground [Colour text] \
            -activebackground [Colour active] -activeforeground [Colour text]
    }
}
