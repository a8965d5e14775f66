# The look of a viewer's widgets. They are Tk's classic ones, which take their colours without
# changing the application's theme.

proc ::pinion::internal::view::Colour {role} {
    dict get {
        canvas #17191d  bar #24272d  raised #383d46  active #4a515d
        text #e2e5ea  faint #969eab  accent #5fb2ff  shape #ffe14d
    } $role
}

# The red, green and blue of a colour of Tk's, from 0 to 255.
proc ::pinion::internal::view::ColourParts {colour} {
    if {[catch {winfo rgb . $colour} parts]} {
        throw {PINION VALUE CHOICE} "bad colour \"$colour\": must be a name or #rrggbb"
    }
    lmap part $parts {expr {$part >> 8}}
}

proc ::pinion::internal::view::RaisedColours {} {
    list -background [Colour raised] -foreground [Colour text] \
        -activebackground [Colour active] -activeforeground [Colour text]
}

proc ::pinion::internal::view::Flat {} {
    list -relief flat -borderwidth 0 -highlightthickness 0 -padx 8 -pady 3 {*}[RaisedColours]
}

proc ::pinion::internal::view::Bar {name} {
    frame $name -background [Colour bar]
}

proc ::pinion::internal::view::Label {name args} {
    label $name -background [Colour bar] -foreground [Colour text] {*}$args
}

proc ::pinion::internal::view::Button {name text args} {
    button $name {*}[Flat] -text $text -command $args
}

# Gives the button's menu.
proc ::pinion::internal::view::MenuButton {name args} {
    menubutton $name {*}[Flat] -menu $name.menu {*}$args
    menu $name.menu -tearoff 0 -relief flat -activeborderwidth 0 -selectcolor [Colour text] \
        {*}[RaisedColours]
}

proc ::pinion::internal::view::SetGridded {widget is_shown} {
    grid [expr {$is_shown ? "configure" : "remove"}] $widget
}

# Lays groups of a bar's widgets out as words are, in as many lines as its width needs. It hides the
# others.
proc ::pinion::internal::view::Flow {bar groups} {
    bind $bar <Configure> [string map {% %%} [list [namespace current]::Flow $bar $groups]]
    set widgets [concat {*}$groups]
    foreach widget [place slaves $bar] {
        if {$widget ni $widgets} {
            place forget $widget
        }
    }
    set margin 6
    set gap 3
    set room [expr {[winfo width $bar] > 1 ? [winfo width $bar] - $margin : Inf}]
    set height [tcl::mathfunc::max {*}[lmap widget $widgets {winfo reqheight $widget}]]
    set x $margin
    set y $gap
    foreach group $groups {
        set widths [lmap widget $group {expr {[winfo reqwidth $widget] + $gap}}]
        if {$x > $margin && [tcl::mathop::+ $x {*}$widths] - $gap > $room} {
            set x $margin
            incr y [expr {$height + $gap}]
        }
        foreach widget $group width $widths {
            place $widget -x $x -y $y -height $height
            incr x $width
        }
        incr x $margin
    }
    $bar configure -height [expr {$y + $height + $gap}]
}

# Asks for the name of a file, and gives it to the command `save`.
proc ::pinion::internal::view::AskAndSave {parent save} {
    set name [tk_getSaveFile -parent $parent -defaultextension .png \
        -filetypes {{PNG .png} {SVG .svg} {PDF .pdf}}]
    # The window may have been closed while the dialog was open.
    if {$name ne "" && [winfo exists $parent] && [catch {{*}$save $name} message]} {
        tk_messageBox -parent $parent -icon error -message $message
    }
}
