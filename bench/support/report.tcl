# Printing the table.

namespace eval ::bench {
    variable columns {%-42s %9s  %-19s  %s}
}

proc ::bench::print_heading {device peers found} {
    variable columns
    variable python
    puts "Device: [dict get $device name]"
    foreach peer $peers {
        if {$peer ni $found} {
            puts "Not found: $peer"
        }
    }
    if {$python ne ""} {
        puts "Python: $python"
    }
    puts "Median times in ms. A ratio above 1x means that Pinion is faster."
    puts "Targets in ms are for an H100.\n"
    puts [format $columns Workload Pinion Target Peers]
}

# Gives the row's verdict: "met", "missed", "failed", or nothing where no target applies.
proc ::bench::print_row {row own others} {
    variable columns
    set notes {}
    set cells {}
    lassign $own status time
    if {$status ne "ok"} {
        lappend notes "Pinion: $time"
    }
    dict for {peer measurement} $others {
        lassign $measurement peer_status peer_time
        if {$peer_status ne "ok"} {
            lappend cells "$peer FAILED"
            lappend notes "$peer: $peer_time"
        } elseif {$status eq "ok"} {
            lappend cells [format "%s %s (%.2fx)" $peer [Digits $peer_time] \
                [expr {$peer_time / $time}]]
        } else {
            lappend cells "$peer [Digits $peer_time]"
        }
    }

    set target [dict get $row target]
    set verdict [expr {$status eq "ok" ? [Verdict $target $time $others] : "failed"}]
    set goal [expr {[llength $target] == 2 ? "[lindex $target 0]x [lindex $target 1]" : $target}]
    puts [string trimright [format $columns [dict get $row title] \
        [expr {$status eq "ok" ? [Digits $time] : "FAILED"}] \
        "$goal [string map {missed MISSED failed {}} $verdict]" [join $cells ", "]]]
    foreach note $notes {
        puts "    [join [split $note \n] "\n    "]"
    }
    return $verdict
}

proc ::bench::print_summary {verdicts seconds} {
    foreach verdict {met missed failed} {
        set $verdict [llength [lsearch -all -exact $verdicts $verdict]]
    }
    puts "\n[llength $verdicts] rows in $seconds s: $met targets met, $missed missed; $failed failed"
}

# A target is milliseconds, or how many times as fast as a peer.
proc ::bench::Verdict {target time others} {
    lassign $target limit peer
    if {$peer ne ""} {
        if {![dict exists $others $peer] || [lindex [dict get $others $peer] 0] ne "ok"} {
            return ""
        }
        set limit [expr {[lindex [dict get $others $peer] 1] / $limit}]
    }
    expr {$limit eq "" ? "" : $time <= $limit ? "met" : "missed"}
}

# Three significant digits or more, and no exponent.
proc ::bench::Digits {time} {
    format %.*f [expr {max(0, 2 - int(floor(log10(max($time, 1e-9)))))}] $time
}
