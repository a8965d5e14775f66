# The widget of `pinion::plot -window`. It shows a plot's pixels, and hands the pointer's moves to it.

# `window` is the path of a new frame, or "new" for a toplevel. The window owns the plot.
proc ::pinion::internal::view::OpenPlot {plot window} {
    variable windows
    set hull frame
    if {$window eq "new"} {
        set hull toplevel
        set window .pinion[incr windows]
    }
    try {
        # What keeps it from being drawn is an error of this call, and not of the event loop.
        $plot view
        $hull $window -class PinionPlot -background white
    } on error {message details} {
        $plot destroy
        return -options $details $message
    }
    rename [PlotWindow new $plot $window] ::$window
    return $window
}

oo::class create ::pinion::internal::view::PlotWindow {
    # `pointer` is empty outside the canvas. `grip` is where a drag began, and `held` where it is.
    variable path canvas plot photo pointer grip held pending

    constructor {its_plot window} {
        namespace path [list {*}[namespace path] ::pinion::internal::view]
        set path $window
        rename ::$path [self namespace]::Hull
        # Under this name, its messages speak of the widget.
        set plot [self namespace]::$path
        rename $its_plot $plot
        lassign {} pointer grip held pending
        set photo [image create photo]
        my MakeParts
        my Bind
        my Request
        my Schedule
    }

    destructor {
        after cancel $pending
        # Tk's commands fail once the application is destroyed.
        catch {bind $canvas <Destroy> {}}
        catch {destroy $path}
        catch {image delete $photo}
    }

    # Every method is the plot's. It is drawn when Tk is next idle, however many changes came.
    method unknown {args} {
        set name [::pinion::internal::word [lindex $args 0]]
        if {[string first $name destroy] == 0} {
            return [my destroy]
        }
        set size [my Size]
        set result [$path {*}$args]
        if {$name ni {at cget pixels save view}} {
            if {[my Size] ne $size} {
                my Request
            }
            my Schedule
        }
        return $result
    }

    method MakeParts {} {
        set canvas [canvas $path.canvas -background white -highlightthickness 0 -cursor crosshair]
        $canvas create image 0 0 -image $photo -anchor nw -tags picture
        set colours {-background #f3f4f6 -foreground #1f2328}
        frame $path.status -background [dict get $colours -background] -padx 4 -pady 2
        foreach {name text call} {save Save\u2026 SaveAs reset Reset {Do reset}} {
            pack [button $path.status.$name -text $text {*}$colours -relief flat -borderwidth 0 \
                -highlightthickness 0 -padx 8 -pady 2 -command [list [namespace which my] {*}$call]] \
                -side right
        }
        pack [label $path.status.value {*}$colours -anchor w -width 1] -side left -fill x -expand 1
        pack $path.status -side bottom -fill x
        pack $canvas -fill both -expand 1
    }

    method Bind {} {
        foreach {event call} {
            <Configure> {Resize %w %h}
            <Motion> {Point %x %y}
            <Leave> Point
            <Button-1> {Grab %x %y}
            <Button-3> {Grab %x %y}
            <B1-Motion> {Drag %x %y}
            <B3-Motion> {Frame %x %y}
            <ButtonRelease-3> {ZoomToFrame %x %y}
            <Double-Button-1> {Do reset}
            <MouseWheel> {Wheel %D %x %y}
            <Button-4> {Wheel 1 %x %y}
            <Button-5> {Wheel -1 %x %y}
            <Key-plus> {Press zoom 2}
            <Key-equal> {Press zoom 2}
            <Key-minus> {Press zoom 0.5}
            <Key-0> {Do reset}
            <Key-Left> {Press pan 40 0}
            <Key-Right> {Press pan -40 0}
            <Key-Up> {Press pan 0 40}
            <Key-Down> {Press pan 0 -40}
            <Destroy> destroy
        } {
            bind $canvas $event "[list [namespace which my]] $call"
        }
        if {[winfo toplevel $path] eq $path} {
            focus $canvas
        }
    }

    method Size {} {
        list [$plot cget -width] [$plot cget -height]
    }

    # Asks for the size that the plot has.
    method Request {} {
        lassign [dict get [$plot view] size] width height
        $canvas configure -width $width -height $height
        if {[winfo ismapped $canvas]} {
            my Resize [winfo width $canvas] [winfo height $canvas]
        }
    }

    method Resize {width height} {
        my Do configure -width [Clamp $width 1 16384] -height [Clamp $height 1 8192]
    }

    method Do {args} {
        $plot {*}$args
        my Schedule
    }

    method Schedule {} {
        if {$pending eq ""} {
            set pending [after idle [list [namespace which my] Draw]]
        }
    }

    method Draw {} {
        set pending ""
        pinion::tk::put $photo [$plot pixels]
        if {[winfo toplevel $path] eq $path} {
            set title [lsearch -inline [list [$plot cget -heading] [$plot cget -title] Pinion] ?*]
            wm title $path $title
        }
        my Describe
    }

    method Describe {} {
        set reading [expr {$pointer ne "" ? [$plot at {*}$pointer] : ""}]
        $path.status.value configure -text [dict get [dict merge {text ""} $reading] text]
        $canvas delete sample
        if {[dict exists $reading place] && ![dict exists $reading value]} {
            lassign [dict get $reading place] x y
            $canvas create oval [expr {$x - 5}] [expr {$y - 5}] [expr {$x + 5}] [expr {$y + 5}] \
                -outline #1f2328 -tags sample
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
        set grip [set held [list $x $y]]
    }

    method Drag {x y} {
        if {$grip ne ""} {
            my Do pan [expr {$x - [lindex $held 0]}] [expr {$y - [lindex $held 1]}] {*}$grip
            set held [list $x $y]
            set pointer ""
        }
    }

    method Frame {x y} {
        $canvas delete frame
        if {$grip ne ""} {
            $canvas create rectangle {*}$grip $x $y -outline #1f2328 -dash {3 3} -tags frame
        }
    }

    method ZoomToFrame {x y} {
        $canvas delete frame
        if {$grip ne ""} {
            my Do zoomto {*}$grip $x $y
        }
    }

    method Wheel {delta x y} {
        set pointer [list $x $y]
        my Press zoom [expr {$delta > 0 ? sqrt(2) : sqrt(0.5)}]
    }

    # Moves the panel under the pointer, or else the current one.
    method Press {args} {
        my Do {*}$args {*}$pointer
    }

    method SaveAs {} {
        AskAndSave $path [list $plot save]
    }
}
