# The bar that shows and hides channels, and sets the colour and the range of the chosen one.

oo::class create ::pinion::internal::view::ChannelBar {
    # `ends` has each end of the range as a value and as it was shown. `choice` and the array
    # `ticked` are the variables of the channels' buttons.
    variable bar viewer layout ramp ends choice ticked

    constructor {its_bar its_viewer} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set bar $its_bar
        set viewer $its_viewer
        set ramp [image create photo -width 40 -height 14]
        set ends {low {} high {}}

        set menu [MenuButton $bar.map -image $ramp -compound left -anchor w -padx 4 \
            -width [expr {40 + [font measure TkDefaultFont " coolwarm"]}]]
        foreach name [pinion::colour_maps] {
            $menu add command -label $name -command [list $viewer SetMap $name]
        }
        foreach end {low high} {
            entry $bar.$end -width 8 -justify center -relief flat -highlightthickness 1 \
                -background [Colour canvas] -foreground [Colour text] \
                -insertbackground [Colour text] -highlightbackground [Colour raised] \
                -highlightcolor [Colour accent]
            foreach event {<Return> <KP_Enter> <FocusOut>} {
                bind $bar.$end $event [list [namespace which my] Enter $end]
            }
        }
        Button $bar.auto Auto $viewer SetRange auto
        my MakeChooser all
        $bar.chooseall configure -text all
        for {set index 0} {$index < [llength [StainMaps]]} {incr index} {
            checkbutton $bar.show$index {*}[Flat] -padx 0 -background [Colour bar] \
                -foreground black -activeforeground black -variable [my varname ticked]($index) \
                -command [list [namespace which my] Tick $index]
            my MakeChooser $index
        }
    }

    destructor {
        # Tk's commands fail once the application is destroyed.
        catch {image delete $ramp}
    }

    method arrange {new_layout} {
        set layout $new_layout
    }

    # `look` is that of the chosen channel.
    method show {looks chosen look} {
        set choice $chosen
        set groups {}
        if {[llength $looks] > 1} {
            set groups [my ShowChannels $looks]
        }
        if {[dict exists $look map] && ([llength $looks] == 1 || $chosen ne "all")} {
            my ShowMap [dict get $look map]
            lappend groups [list $bar.map]
        }
        Flow $bar [lappend groups [list $bar.low $bar.high $bar.auto]]

        $bar.auto configure \
            -foreground [Colour [expr {[dict get $look rule] eq "auto" ? "accent" : "text"}]]
        foreach end {low high} value [dict get $look range] {
            # What the user is typing stays, though new frames arrive.
            set is_edited [expr {[$bar.$end get] ne [lindex [dict get $ends $end] 1]}]
            if {!$is_edited} {
                my ShowEnd $end $value
            }
        }
    }

    # Gives the groups of their widgets.
    method ShowChannels {looks} {
        set index -1
        set groups [lmap look $looks {
            set ticked([incr index]) [dict get $look is_visible]
            set brightest [pinion::colour_map 1 -map [Palette [dict get $look map]] -range {0 1}]
            $bar.show$index configure \
                -selectcolor [format #%02x%02x%02x {*}[pinion::tolist [pinion::flat $brightest]]]
            $bar.choose$index configure -text [string range [dict get $look name] 0 19]
            list $bar.show$index $bar.choose$index
        }]
        expr {[IsPhotograph $layout] ? [linsert $groups 0 [list $bar.chooseall]] : $groups}
    }

    method ShowMap {map} {
        set name [::pinion::internal::word $map]
        if {[$bar.map cget -text] eq " $name"} {
            return
        }
        pinion::tk::put $ramp [pinion::stretch [pinion::linspace 0 1 40] 14 40] -map [Palette $map]
        $bar.map configure -text " [expr {[regexp {^#?\w+$} $name] ? $name : {table}}]"
    }

    method ShowEnd {end value} {
        dict set ends $end [list $value [format %.5g $value]]
        $bar.$end delete 0 end
        $bar.$end insert 0 [lindex [dict get $ends $end] 1]
    }

    # Hands a typed end to the viewer. The other end keeps the digits that its entry leaves out.
    method Enter {end} {
        set text [string trim [$bar.$end get]]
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

    method Tick {index} {
        $viewer SetItem -visible $index $ticked($index)
    }

    # What was typed belongs to the channel that was chosen until now.
    method Choose {} {
        my Enter low
        my Enter high
        $viewer Choose $choice
    }

    method MakeChooser {value} {
        radiobutton $bar.choose$value {*}[Flat] -indicatoron 0 -offrelief flat -padx 6 \
            -background [Colour bar] -selectcolor [Colour active] -variable [my varname choice] \
            -value $value -command [list [namespace which my] Choose]
    }
}
