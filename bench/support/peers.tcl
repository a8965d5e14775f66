# The other libraries. Those of Python share one process, which answers a line with a line.

namespace eval ::bench {
    variable python ""
    variable python_channel ""
}

# Gives those of the peers that are installed.
proc ::bench::find_peers {peers chosen_python class} {
    variable python
    variable python_peers {}
    variable folder

    # Left to itself, JAX would be timed on whichever kind of device it finds.
    set ::env(JAX_PLATFORMS) [expr {$class eq "gpu" ? "cuda" : "cpu"}]

    set wanted [lsearch -all -inline -exact -not $peers vectcl]
    foreach candidate [expr {$chosen_python ne "" ? [list $chosen_python] : [Pythons]}] {
        if {[llength $python_peers] == [llength $wanted]} {
            break
        }
        set command [list $candidate -B [file join $folder support serve.py] find {*}$wanted]
        if {![catch {exec {*}$command 2> /dev/null} present] &&
            [llength $present] > [llength $python_peers]} {
            set python $candidate
            set python_peers $present
        }
    }

    set probe {exit [catch {package require -exact vectcl 0.3}]}
    set has_vectcl [expr {"vectcl" in $peers && ![catch {exec [info nameofexecutable] << $probe}]}]
    concat $python_peers [expr {$has_vectcl ? "vectcl" : ""}]
}

# Links stay as they are: one into a virtual environment works only under its own name.
proc ::bench::Pythons {} {
    lmap folder [list {*}[split $::env(PATH) :] /usr/bin] {
        set path [file join $folder python3]
        if {![file executable $path] || [incr seen($path)] > 1} {
            continue
        }
        set path
    }
}

proc ::bench::start_python {} {
    variable python
    variable python_peers
    variable folder
    if {$python eq ""} {
        return
    }
    set command [list $python -B [file join $folder support serve.py] serve {*}$python_peers]
    variable python_channel [open |[list {*}$command 2>@ stderr] r+]
    fconfigure $python_channel -buffering line
}

proc ::bench::stop_python {} {
    variable python_channel
    if {$python_channel ne ""} {
        catch {close $python_channel}
        set python_channel ""
    }
}

proc ::bench::measure_peer {peer row} {
    if {$peer eq "vectcl"} {
        return [MeasureVectcl $row]
    }
    variable python_channel
    if {$python_channel eq ""} {
        start_python
    }
    dict with row {}
    set request [concat $peer $group $name $warm $timed $operations $memory $parameters]
    if {[catch {puts $python_channel $request; gets $python_channel} reply] || $reply eq ""} {
        set reply "fatal Python ended, or took too long"
    }
    regexp {^(\S+) ?(.*)$} $reply -> status detail
    # The next row gets a new process.
    if {$status eq "fatal"} {
        stop_python
        set status failed
    }
    expr {$status eq "ok" ? $reply : [list $status $detail]}
}

# As `measure_first`, for a peer of Python's, in a new process.
proc ::bench::measure_peer_first {peer row} {
    variable python
    variable folder
    dict with row {}
    set command [list $python -B [file join $folder support serve.py] first $peer $group $name]
    if {[catch {exec {*}$command {*}$parameters 2>@ stderr} reply]} {
        return [list failed $reply]
    }
    expr {[regexp {^failed (.*)$} $reply -> reason] ? [list failed $reason] : $reply}
}

# VecTcl runs the row's own scripts, in a process without Pinion.
proc ::bench::MeasureVectcl {row} {
    variable folder
    set script [join [list \
        {package require -exact vectcl 0.3} \
        {namespace import vectcl::*} \
        [list source [file join $folder support rows.tcl]] \
        "puts \[[list bench::measure $row list]\]"] \n]
    if {[catch {exec [info nameofexecutable] << $script} answer]} {
        return [list failed $answer]
    }
    return $answer
}
