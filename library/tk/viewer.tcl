# pinion::show, and the widget behind it.
#
# A viewer holds the options, which are all its state, and joins the parts. A Viewport says which
# part of the array is in sight, and a scene (Picture or Plot) draws that. A Sketch has the shapes
# on it. The Hand and the Controls turn what the user does into new options.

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

oo::class create ::pinion::internal::view::Viewer {
    # `looks` are those of the last drawing, and `chosen` is the channel whose look the user
    # adjusts, or "all". `pointer` is empty outside the canvas. `pending` and `timer` are of
    # `after`: for the next drawing, and for the next frame of playback.
    variable path canvas controls viewport sketch scene layout options
    variable looks chosen pointer pending timer

    constructor {hull window} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        $hull $window -class PinionViewer
        rename ::$window [self namespace]::Hull
        set path $window
        set options [DefaultOptions]
        lassign {} scene layout pointer pending timer
        set viewport [Viewport create Sight]
        set controls [Controls create Bars $path [namespace which my]]
        set canvas [$controls canvas]
        set sketch [Sketch create Shapes [namespace which my] $canvas $viewport]
        Hand create Gestures [namespace which my] $canvas $sketch
        if {[winfo toplevel $path] eq $path} {
            focus $canvas
        }
    }

    destructor {
        if {[info exists path]} {
            after cancel $pending
            after cancel $timer
            # Tk's commands fail once the application is destroyed.
            catch {bind $canvas <Destroy> {}}
            catch {destroy $path}
        }
    }

    method cget {option} {
        CheckOption [::pinion::internal::word $option]
        dict get [my configure] $option
    }

    # Changes nothing unless all the options are good. Draws when Tk is next idle.
    method configure {args} {
        if {[llength $args] == 0} {
            return [dict merge $options [$viewport options]]
        }
        set args [OptionsOf $args "$path configure"]
        foreach {option value} $args {
            CheckOption $option
        }
        set view [dict filter $args key -zoom -centre]
        $viewport check $view
        set given [dict remove $args -zoom -centre]
        set wanted [dict merge $options [my Outdated $given] $given]

        CheckChoice -as [dict get $wanted -as] {auto image plot}
        set calibration [Calibration $wanted]
        set array [WithNamedChannels [dict get $wanted -array] [dict get $calibration axes]]
        set coming [Layout $array [dict get $wanted -as] $calibration]
        CheckInheritedSpacing $wanted $coming
        set is_new [expr {$coming ne $layout}]
        if {$is_new} {
            set wanted [dict merge $wanted [my Adapted $wanted $coming] $given]
        }
        dict for {option value} $given {
            dict set wanted $option [Checked $option $value $coming]
        }

        if {$is_new} {
            my ChangeScene $coming $wanted
        }
        if {$is_new || [dict exists $given -array]} {
            $scene load $array
        }
        set options $wanted
        if {[dict exists $given -play] || [dict get $options -play] eq ""} {
            after cancel $timer
            set timer ""
        }
        $viewport configure $view
        my Schedule
    }

    # The range that a channel is shown with, as two numbers.
    method range {{channel 0}} {
        my Flush
        CheckIndex channel $channel [llength $looks]
        dict get [lindex $looks $channel] range
    }

    # The pixels that some of the shapes select; by default, all of them.
    method mask {args} {
        my CheckPicture
        set shapes [dict get $options -shapes]
        if {[llength $args] > 0} {
            set shapes [lmap index $args {my Shape $index}]
        }
        Mask $shapes {*}[lreverse [dict get $layout extent]]
    }

    # The slice's values along a line; by default the selected one, or else the last.
    method profile {{index ""}} {
        my CheckPicture
        my Flush
        if {[::pinion::internal::word $index] eq ""} {
            set index [my UsualLine]
        }
        if {$index eq "" || [lindex [my Shape $index] 0] ne "line"} {
            throw {PINION VALUE CHOICE} "a profile needs a shape that is a line"
        }
        Profile [$scene plane] [lindex [my Shape $index] 1] $layout
    }

    method save {name args} {
        my Flush
        $scene save $name {*}[OptionsOf $args "$path save name"]
        return
    }

    # Calls a method of the plot that it shows.
    method plot {args} {
        my Flush
        set result [$scene plot {*}$args]
        my Schedule
        return $result
    }

    # The defaults of the options that the given ones put out of date.
    method Outdated {given} {
        set outdated {}
        set shape [pinion::shape [dict get $options -array]]
        if {[dict exists $given -array] &&
                ![pinion::equal [pinion::shape [dict get $given -array]] $shape]} {
            set outdated [DescribingOptions]
        }
        foreach {for_all for_each} {-map -maps -range -ranges} {
            if {[dict exists $given $for_all]} {
                dict set outdated $for_each {}
            }
        }
        return $outdated
    }

    # The options that have to follow a new layout.
    method Adapted {wanted coming} {
        set adapted [dict create -slice [NearestSlice [dict get $options -slice] $coming]]
        if {[dict get $wanted -play] ni [dict get $coming sliders]} {
            dict set adapted -play ""
        }
        if {$layout ne "" && [dict get $coming space] ne [dict get $layout space]} {
            lappend adapted -labels {} -points {} -cross {}
        }
        if {$layout ne "" && [dict get $coming colours] != [dict get $layout colours]} {
            lappend adapted -maps {} -ranges {} -visible {}
        }
        return $adapted
    }

    method ChangeScene {new_layout wanted} {
        set is_first [expr {$scene eq ""}]
        set coming [[dict get $new_layout scene] create Coming $canvas $viewport $new_layout]
        if {!$is_first} {
            $scene destroy
        }
        set scene [self namespace]::Scene
        rename $coming $scene
        set layout $new_layout
        set has_stains [expr {[my IsPicture] && [dict get $layout colours] > 1 &&
            ![IsPhotograph $layout]}]
        set chosen [expr {$has_stains ? 0 : "all"}]
        $viewport cover [dict get $layout extent]
        $sketch show [dict get $wanted -shapes] $layout
        $controls arrange $layout
        if {$is_first} {
            lassign [$scene size $wanted] width height
            $canvas configure -width $width -height $height
        }
    }

    method Scene {} {
        return $scene
    }

    method IsPicture {} {
        expr {[dict get $layout scene] eq "Picture"}
    }

    method CheckPicture {} {
        if {![my IsPicture]} {
            throw {PINION USAGE} "the viewer does not show an image"
        }
    }

    method Shape {index} {
        CheckIndex shape $index [llength [dict get $options -shapes]]
        lindex [dict get $options -shapes] $index
    }

    # The index of the selected shape if that is a line, or else of the last line; empty if there is
    # none.
    method UsualLine {} {
        set lines [lsearch -all -exact -index 0 [dict get $options -shapes] line]
        expr {[$sketch selected] in $lines ? [$sketch selected] : [lindex $lines end]}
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
        set started [clock milliseconds]
        set looks [$scene draw $options]
        $sketch show [dict get $options -shapes] $layout
        $controls show [$viewport scale] $options $looks $chosen
        if {[winfo toplevel $path] eq $path} {
            set title [dict get $options -title]
            wm title $path [expr {$title ne "" ? $title : "Pinion"}]
        }
        my Describe
        # The wait starts once the frame is on the screen, so that slow frames leave time for
        # events.
        if {[dict get $options -play] ne "" && $timer eq ""} {
            set timer [after idle [list [namespace which my] AwaitFrame $started]]
        }
    }

    method Describe {} {
        $controls describe [string trim "[$scene describe {*}$pointer]    [$sketch describe]"]
    }
}
