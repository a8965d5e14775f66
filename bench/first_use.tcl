# Times what a script waits for before its first result, each time in a new process.
#
#   tclsh bench/first_use.tcl

set script {
    proc lap {} {
        set now [clock microseconds]
        lappend ::laps [expr {($now - $::start) / 1000.0}]
        set ::start $now
    }
    set start [clock microseconds]
    package require pinion
    lap
    pinion::device
    lap
    pinion::vexpr {x = rand(1000000, type="float32"); sum(x.^2 + 1)}
    lap
    set stats [pinion::stats]
    puts [list {*}$laps [dict get $stats builds] [dict get $stats cache_hits]]
}

set root [file dirname [file dirname [file normalize [info script]]]]
lappend env(TCLLIBPATH) [file join $root build lib]
close [file tempfile scratch]
file delete $scratch

# The drivers have caches of their own, which a cold start must not find either.
proc use_caches {folder} {
    foreach variable {PINION_CACHE_DIR POCL_CACHE_DIR CUDA_CACHE_PATH} {
        set ::env($variable) [file join $folder $variable]
    }
}

proc report {title runs} {
    set medians [lmap column {0 1 2 3 4} {
        lindex [lsort -real -index $column $runs] [expr {[llength $runs] / 2}] $column
    }]
    puts [format "%-6s %16.1f %16.1f %16.1f %8d %8d" $title {*}$medians]
}

set tclsh [info nameofexecutable]
puts "Device: [exec $tclsh << {package require pinion; puts [dict get [pinion::device] name]}]"
puts [format "%-6s %16s %16s %16s %8s %8s" Cache "require, ms" "driver, ms" "result, ms" built loaded]
try {
    report cold [lmap run {1 2 3} {
        use_caches [file join $scratch $run]
        exec $tclsh << $script
    }]
    report warm [lmap run {1 2 3 4 5} {exec $tclsh << $script}]
} finally {
    file delete -force $scratch
}
