# pinion::show, and the widget behind it.
#
# A viewer holds the options, and joins three parts: a Viewport says which part of the array is in
# sight, a scene (Picture or Plot) draws that part, and Controls are the bars around it.

namespace eval ::pinion::internal::view {
    variable windows 0
}

proc ::pinion::show {array args} {
    set args [internal::view::OptionsOf $args "pinion::show array"]
    set options [dict remove $args -window]
    if {[dict exists $args -window]} {
        set path [dict get $args -window]
        if {[winfo exists $path] && [winfo class $path] eq "PinionViewer"} {
            ::$path configure -array $array {*}$options
            return $path
        }
        set hull frame
    } else {
        set path .pinion[incr internal::view::windows]
        set hull toplevel
    }
    set viewer [internal::view::Viewer new $hull $path]
    try {
        $viewer configure -array $array {*}$options
    } on error {message details} {
        $viewer destroy
        return -options $details $message
    }
    rename $viewer ::$path
    return $path
}

# The pairs as a dict. Only -array and -map may be large: any other large array becomes a bad word,
# so that no check or message makes its text.
proc ::pinion::internal::view::OptionsOf {words usage} {
    if {[llength $words] % 2 != 0} {
        throw {PINION USAGE} "wrong # args: should be \"$usage ?-option value ...?\""
    }
    set options {}
    foreach {option value} $words {
        set option [::pinion::internal::word $option]
        if {$option ni {-array -map}} {
            set value [::pinion::internal::word $value]
        }
        dict set options $option $value
    }
    return $options
}

proc ::pinion::internal::view::IsFinite {value} {
    expr {[string is double -strict $value] && $value == $value && abs($value) < Inf}
}

proc ::pinion::internal::view::Clamp {value least most} {
    expr {max($least, min($value, $most))}
}

oo::class create ::pinion::internal::view::Viewer {
    # `shown` is the range of the last drawing, and `pointer` is empty outside the canvas.
    variable path canvas controls viewport scene options shown pointer drag pending

    constructor {hull window} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        $hull $window -class PinionViewer
        rename ::$window [self namespace]::Hull
        set path $window
        set options {-array {} -as auto -map grey -range {} -slice {} -title {}}
        lassign {} scene pointer drag pending
        set shown {0 1}
        set viewport [Viewport create Sight]
        set controls [Controls create Bars $path [namespace which my]]
        set canvas [$controls canvas]
        my Bind
    }

    destructor {
        if {[info exists path]} {
            after cancel $pending
            # Tk's commands fail once the application is destroyed.
            catch {bind $canvas <Destroy> {}}
            catch {destroy $path}
        }
    }

    method cget {option} {
        my CheckOption [::pinion::internal::word $option]
        dict get [my configure] $option
    }

    # Changes nothing unless all the options are good. Draws when Tk is next idle.
    method configure {args} {
        if {[llength $args] == 0} {
            return [dict merge $options [$viewport options]]
        }
        set args [OptionsOf $args "$path configure"]
        foreach {option value} $args {
            my CheckOption $option
        }
        set wanted [dict merge $options [dict remove $args -zoom -centre]]
        set view [dict filter $args key -zoom -centre]
        $viewport check $view
        my CheckColours [dict filter $args key -map -range]

        set form [dict get $wanted -as]
        if {$form ni {auto image plot}} {
            throw {PINION VALUE CHOICE} "bad -as \"$form\": must be auto, image, or plot"
        }
        set layout [Layout [dict get $wanted -array] $form]
        set is_new [expr {$scene eq "" || $layout ne [$scene layout]}]
        if {[dict exists $args -slice]} {
            CheckSlice [dict get $wanted -slice] [dict get $layout stack]
        } elseif {$is_new} {
            dict set wanted -slice [NearestSlice [dict get $wanted -slice] [dict get $layout stack]]
        }

        if {$is_new} {
            my ChangeScene $layout
        }
        if {$is_new || [dict exists $args -array]} {
            $scene load [dict get $wanted -array]
        }
        set options $wanted
        if {[dict exists $args -map] || $is_new} {
            $controls showMap [dict get $options -map]
        }
        $viewport configure $view
        my Schedule
    }

    # The range that is in use, as two numbers.
    method range {} {
        my Flush
        return $shown
    }

    # Calls a method of the plot that it shows.
    method plot {args} {
        my Flush
        set result [$scene plot {*}$args]
        my Schedule
        return $result
    }

    method CheckOption {option} {
        set known {-array -as -centre -map -range -slice -title -zoom}
        if {$option ni $known} {
            throw {PINION USAGE} "unknown option \"$option\": must be\
                [join [lrange $known 0 end-1] {, }], or [lindex $known end]"
        }
    }

    # Colouring nothing is enough to check a map and a range.
    method CheckColours {given} {
        if {[dict exists $given -range] && [dict get $given -range] eq ""} {
            dict unset given -range
        }
        pinion::colour_map {} {*}$given
    }

    method ChangeScene {layout} {
        set is_first [expr {$scene eq ""}]
        set coming [[dict get $layout scene] create Coming $canvas $layout]
        if {!$is_first} {
            $scene destroy
        }
        set scene [self namespace]::Scene
        rename $coming $scene
        $viewport cover [dict get $layout extent]
        $controls arrange $layout
        if {$is_first} {
            lassign [$scene size] width height
            $canvas configure -width $width -height $height
        }
    }

    method Schedule {} {
        if {$pending eq ""} {
            set pending [after idle [list [namespace which my] Flush]]
        }
    }

    method Flush {} {
        if {$pending eq ""} {
            return
        }
        after cancel $pending
        set pending ""
        set settled $options
        if {[dict get $options -range] eq ""} {
            dict set settled -range [$scene usualRange]
        }
        $viewport place [$scene area]
        set shown [$scene draw $viewport $settled]
        $controls show [$viewport scale] $shown $settled
        if {[winfo toplevel $path] eq $path} {
            set title [dict get $options -title]
            wm title $path [expr {$title ne "" ? $title : "Pinion"}]
        }
        my Describe
    }

    method Describe {} {
        set point [expr {$pointer ne "" ? [$viewport elementAt {*}$pointer] : ""}]
        $controls describe [$scene describe $point]
    }

    method Bind {} {
        foreach {event call} {
            <Configure> Schedule
            <Motion> {Point %x %y}
            <Leave> Point
            <Button-1> {Grab %x %y}
            <Button-3> {Grab %x %y}
            <B1-Motion> {Pan %x %y}
            <B3-Motion> {Stretch %x %y}
            <Double-Button-1> {configure -zoom fit}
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
            <Key-a> {configure -range auto}
            <Key-Prior> {Turn 1}
            <Key-Next> {Turn -1}
            <Key-Left> {Shift 40 0}
            <Key-Right> {Shift -40 0}
            <Key-Up> {Shift 0 40}
            <Key-Down> {Shift 0 -40}
            <Destroy> destroy
        } {
            bind $canvas $event "[list [namespace which my]] $call"
        }
        if {[winfo toplevel $path] eq $path} {
            focus $canvas
        }
    }

    method Point {args} {
        set pointer $args
        if {$pending eq ""} {
            my Describe
        }
    }

    method Grab {x y} {
        focus $canvas
        set drag [list $x $y $shown]
    }

    method Pan {x y} {
        if {$drag ne ""} {
            my Shift [expr {$x - [lindex $drag 0]}] [expr {$y - [lindex $drag 1]}]
            set drag [lreplace $drag 0 1 $x $y]
            set pointer [list $x $y]
        }
    }

    method Shift {right down} {
        $viewport shift $right $down
        my Schedule
    }

    # Dragging right narrows the range, and dragging up lowers it, which brightens the picture.
    method Stretch {x y} {
        if {$drag eq ""} {
            return
        }
        lassign [concat {*}$drag] x0 y0 low high
        set half [expr {$high / 2.0 - $low / 2.0}]
        set middle [expr {$low + $half + $half * ($y - $y0) / 100.0}]
        set half [expr {$half * 2 ** (($x0 - $x) / 100.0)}]
        my TryRange [expr {$middle - $half}] [expr {$middle + $half}]
    }

    # Takes a range from the user's hand, and gives whether it was a good one.
    method TryRange {low high} {
        set is_good [expr {[IsFinite $low] && [IsFinite $high] && double($low) != double($high)}]
        if {$is_good} {
            my configure -range [list $low $high]
        }
        return $is_good
    }

    method Wheel {delta x y} {
        set pointer [list $x $y]
        my Zoom [expr {$delta > 0 ? sqrt(2) : sqrt(0.5)}] $x $y
    }

    method Zoom {factor args} {
        $viewport magnify $factor {*}$args
        my Schedule
    }

    # Steps along the last axis that has a slider.
    method Turn {delta} {
        set stack [dict get [$scene layout] stack]
        if {[llength $stack] > 0} {
            set index [expr {[lindex [dict get $options -slice] end] + ($delta > 0 ? 1 : -1)}]
            my Slide end [Clamp $index 0 [expr {[lindex $stack end] - 1}]]
        }
    }

    method Slide {axis index} {
        my configure -slice [lreplace [dict get $options -slice] $axis $axis $index]
    }
}
