# Times what a script waits for before its first result, each time in a new process.

set usage {Usage: tclsh bench/first_use.tcl ?option ...? ?pattern ...?

A pattern is a glob for "start", for "plain_programs" or "first_jobs", or for a row of those files.

    -nopeers        leave out JAX
    -python path    the Python with JAX; by default, the first that has it}

set bench [file dirname [file normalize [info script]]]
foreach part {rows peers report} {
    source [file join $bench support $part.tcl]
}

proc refuse {message} {
    puts stderr "$message\n\n$::usage"
    exit 2
}

proc in_new_process {script} {
    exec [info nameofexecutable] << $script 2>@ stderr
}

# The drivers have caches of their own, which a cold start must not find either.
proc empty_caches {} {
    file delete -force $::scratch
    foreach variable {PINION_CACHE_DIR POCL_CACHE_DIR CUDA_CACHE_PATH} {
        set ::env($variable) [file join $::scratch $variable]
    }
    set ::env(JAX_ENABLE_COMPILATION_CACHE) false
}

# It is large enough to go to the device at once.
set first_result {pinion::vexpr {x = rand(1000000, type="float32"); sum(x.^2 + 1)}}

proc time_start {} {
    in_new_process [string map [list FIRST_RESULT $::first_result] {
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
        FIRST_RESULT
        lap
        set stats [pinion::stats]
        puts [list {*}$laps [dict get $stats builds] [dict get $stats cache_hits]]
    }]
}

proc print_medians {title runs} {
    set medians [lmap column {0 1 2 3 4} {
        lindex [lsort -real -index $column $runs] [expr {[llength $runs] / 2}] $column
    }]
    puts [format "%-6s %16.1f %16.1f %16.1f %8d %8d" $title {*}$medians]
}

proc report_start {} {
    puts [format "\n%-6s %16s %16s %16s %8s %8s" \
        Cache "require, ms" "driver, ms" "result, ms" built loaded]
    print_medians cold [lmap run {1 2 3} {
        empty_caches
        time_start
    }]
    print_medians warm [lmap run {1 2 3 4 5} {time_start}]
}

# Gives the milliseconds of a row's first run and of a warm one; or says why not, and gives nothing.
proc time_row {side row {preamble {}}} {
    empty_caches
    if {$side eq "JAX"} {
        set measurement [bench::measure_peer_first jax $row]
    } else {
        set measurement [in_new_process [join [list \
            {package require pinion} \
            {namespace import pinion::*} \
            [list source [file join $::bench support rows.tcl]] \
            $preamble \
            "puts \[[list bench::measure_first $row]\]"] \n]]
    }
    set details [lassign $measurement status]
    if {$status eq "ok"} {
        return $details
    }
    puts "[dict get $row title]: $side FAILED: [lindex $details 0]"
    if {$side eq "Pinion"} {
        set ::has_failed 1
    }
    return {}
}

# The first run less a warm one. A millisecond is the least, so that noise cannot rule a mean.
proc extra_time {times} {
    lassign $times first warm
    expr {max($first - $warm, 1.0)}
}

proc report_programs {rows has_jax} {
    set columns {%-46s %10s %10s %12s}
    puts [format \n$columns "First call less warm call, ms" Pinion JAX "Pinion / JAX"]
    set shares {}
    foreach row $rows {
        # Starting the driver and loading the compiler are no part of a program's cost. With
        # no warm-up, the first call is the one that builds.
        set own [time_row Pinion $row "pinion::configure -warmup 0; $::first_result"]
        if {$own eq ""} {
            continue
        }
        set cells [list [format %.0f [extra_time $own]] "" ""]
        if {$has_jax && [set other [time_row JAX $row]] ne ""} {
            lappend shares [expr {[extra_time $own] / [extra_time $other]}]
            lset cells 1 [format %.0f [extra_time $other]]
            lset cells 2 [format %.2f [lindex $shares end]]
        }
        puts [string trimright [format $columns [dict get $row title] {*}$cells]]
    }
    if {[llength $shares] > 0} {
        puts [format "Geometric mean over %d programs: %.2f of JAX's time" \
            [llength $shares] [bench::geometric_mean $shares]]
    }
}

proc report_jobs {rows} {
    puts [format "\n%-46s %10s %10s" "Small jobs, ms" First Warm]
    foreach row $rows {
        set times [time_row Pinion $row]
        if {$times ne ""} {
            puts [format "%-46s %10.1f %10.1f" [dict get $row title] {*}$times]
        }
    }
}

set peers jax
set python ""
set patterns {}
while {[llength $argv] > 0} {
    set argv [lassign $argv word]
    switch -glob -- $word {
        -nopeers {set peers {}}
        -python {set argv [lassign $argv python]}
        -h - -help - --help {puts $usage; exit}
        -* {refuse "bad option \"$word\""}
        default {lappend patterns $word}
    }
}

lappend env(TCLLIBPATH) [file join [file dirname $bench] build lib]
set device [in_new_process {package require pinion; puts [pinion::device]}]
set class [expr {[dict get $device type] eq "gpu" ? "gpu" : "cpu"}]
set programs [bench::select_rows $class $patterns rows/plain_programs.tcl]
set jobs [bench::select_rows $class $patterns first_jobs.tcl]
set matches_start [lmap pattern $patterns {string match $pattern start}]
set wants_start [expr {$patterns eq "" || 1 in $matches_start}]
if {!$wants_start && $programs eq "" && $jobs eq ""} {
    refuse "nothing for a $class matches \"$patterns\""
}

fconfigure stdout -buffering line
puts "Device: [dict get $device name]"
close [file tempfile scratch]
set has_failed 0
try {
    if {$wants_start} {
        report_start
    }
    if {$programs ne ""} {
        report_programs $programs [expr {"jax" in [bench::find_peers $peers $python $class]}]
    }
    if {$jobs ne ""} {
        report_jobs $jobs
    }
} finally {
    file delete -force $scratch
}
exit $has_failed
