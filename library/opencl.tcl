# The part of the opencl package that is best said in Tcl.

namespace eval ::opencl {
    # The events that callers outside a coroutine are waiting for, by a number for each wait.
    variable Waits
    variable LastWait 0
}

# Waits for an event while the event loop runs, and gives the result of its command.
# A coroutine yields; any other caller serves events itself, as vwait does.
proc ::opencl::await {event} {
    variable Waits
    variable LastWait

    set wait [incr LastWait]
    set coroutine [info coroutine]
    $event onComplete [list ::opencl::Resume $wait $coroutine]
    set Waits($wait) pending
    try {
        # Something else may resume the coroutine too soon.
        while {$Waits($wait) eq "pending"} {
            if {$coroutine ne ""} {
                yield
            } else {
                vwait ::opencl::Waits($wait)
            }
        }
    } finally {
        unset Waits($wait)
    }
    $event result
}

proc ::opencl::Resume {wait coroutine status} {
    variable Waits

    if {![info exists Waits($wait)]} {
        return
    }
    if {$coroutine eq ""} {
        set Waits($wait) $status
    } elseif {[namespace which $coroutine] ne ""} {
        set Waits($wait) $status
        $coroutine
    } else {
        # A coroutine that is deleted runs no finally clause.
        unset Waits($wait)
    }
}
