# Runs in a child with the audit: takes a scenario through one failure.
#
# A trial has a thread of its own, and so starts with no queue, pool or kernel, and must leave none.

package require Thread

set in_thread {
    proc on_host {script} {
        pinion::configure -hostlimit [expr {1 << 62}]
        uplevel #0 [list pinion::vexpr $script]
        pinion::configure -hostlimit 0
    }

    proc note {key value} {
        tsv::lappend trial $key $value
    }

    # A step may fail if a call failed during it. It must then work when it is tried again, which
    # it cannot if the failure has harmed a variable, or has left half of the work done.
    proc take_step {script expected} {
        set handles [lsort [info commands ::cl-*]]
        set failed_before [llength [audit::failed]]
        set code [catch {uplevel #0 $script} result options]
        if {[llength [audit::failed]] > $failed_before} {
            audit::mend
            if {$code != 0} {
                note errors [dict get $options -errorcode]
                if {[lsort [info commands ::cl-*]] ne $handles} {
                    note problems "{$script} fails, and yet changes the handles"
                }
                set code [catch {uplevel #0 $script} result]
            }
        }
        if {$code != 0 || ![string match $expected $result]} {
            error "{$script} gives {[string range $result 0 200]}"
        }
        note step_ends [llength [audit::calls]]
    }

    proc take_steps {scenario fault} {
        package require pinion
        package require opencl
        pinion::configure -hostlimit 0
        uplevel #0 {namespace path pinion}
        uplevel #0 [dict get $scenario -setup]
        audit::fail {*}$fault
        try {
            foreach {script expected} [dict get $scenario -steps] {
                take_step $script $expected
            }
        } finally {
            uplevel #0 [dict get $scenario -cleanup]
        }
    }
}

# `fault` is the arguments of `audit::fail`.
proc trial {scenario fault} {
    tsv::array reset trial {errors {} problems {} step_ends {}}
    set steps [list take_steps $scenario $fault]
    thread::join [thread::create -joinable [join [list {load {} Audit} $::in_thread \
        [list try $steps on error message {note problems $message}]] \n]]
    set held {}
    foreach kind [audit::held] {
        dict incr held $kind
    }
    set report [dict create {*}[tsv::array get trial] held $held calls [audit::calls] \
        failed [audit::failed]]
    audit::fail 0 0 0
    return $report
}
