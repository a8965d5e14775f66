# The part of the opencl package that is best said in Tcl.

namespace eval ::opencl {
    # The state of each `await` in progress, by a number of its own.
    variable Waits
    variable LastWait 0
}

# Waits for an event while the event loop runs, and gives the result of its command.
# A coroutine yields; any other caller serves events itself, as vwait does.
proc ::opencl::await {event} {
    variable Waits
    variable LastWait

    set event [::pinion::internal::word $event]
    set wait [incr LastWait]
    set coroutine [info coroutine]
    $event onComplete [list ::opencl::Resume $wait $coroutine]
    set Waits($wait) pending
    # Unlike a finally clause, this also runs if the coroutine is deleted.
    trace add variable wait unset [list ::opencl::Forget $wait]

    # Something else may resume the coroutine too soon.
    while {$Waits($wait) eq "pending"} {
        if {$coroutine ne ""} {
            yield
        } else {
            vwait ::opencl::Waits($wait)
        }
    }
    $event result
}

proc ::opencl::Resume {wait coroutine status} {
    variable Waits

    if {[info exists Waits($wait)]} {
        set Waits($wait) $status
        if {$coroutine ne ""} {
            $coroutine
        }
    }
}

proc ::opencl::Forget {wait args} {
    variable Waits

    unset -nocomplain Waits($wait)
}
