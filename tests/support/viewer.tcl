# What the tests of pinion::show share: they drive it through Tk's events, as a user would.

# Only the arrays that a test puts on the device need kernels.
pinion::configure -hostlimit [expr {1 << 62}]

# Shows an array in the global `view`, on a canvas of 640 by 320 pixels.
proc open_viewer {array args} {
    set ::view [pinion::show $array {*}$args]
    $::view.canvas configure -width 640 -height 320
    grid configure $::view.canvas -sticky ""
    update
    focus -force $::view.canvas
    update
}

proc viewer_test {name description body result} {
    uplevel 1 [list test $name $description -constraints tk -body $body \
        -cleanup {destroy {*}[winfo children .]} -result $result]
}

# Events are a second apart, so that two clicks are not a double one.
proc act {event args} {
    event generate $::view.canvas $event -time [incr ::event_time 1000] {*}$args
    update
}

proc drag {button from to} {
    act <Button-$button> -x [lindex $from 0] -y [lindex $from 1]
    act <B$button-Motion> -x [lindex $to 0] -y [lindex $to 1]
    act <ButtonRelease-$button> -x [lindex $to 0] -y [lindex $to 1]
}

proc type_in {end text} {
    focus -force $::view.channels.$end
    update
    $::view.channels.$end delete 0 end
    $::view.channels.$end insert 0 $text
    event generate $::view.channels.$end <Return>
    update
}

# The status line with the pointer at a pixel of the canvas.
proc reading {x y} {
    act <Motion> -x $x -y $y
    join [$::view.status.value cget -text]
}

proc colour_at {x y} {
    update
    lassign [$::view.canvas coords picture] left top
    [$::view.canvas itemcget picture -image] get [expr {$x - int($left)}] [expr {$y - int($top)}]
}

# Each element is 100 times its row plus its column. A fitted one is 10 pixels wide.
set numbered [vexpr {uint16(100 * grid({32 64}, 0) + grid({32 64}, 1))}]

proc click {x y} {
    act <Motion> -x $x -y $y
    drag 1 [list $x $y] [list $x $y]
}

# The kind of error that each list of options gives. It throws if one of them changes the viewer.
proc refusals {args} {
    set before [$::view configure]
    set causes [lmap options $args {cause_of {$::view configure -title changed {*}$options}}]
    if {[$::view configure] ne $before} {
        error "a refused option changed the viewer"
    }
    return $causes
}
