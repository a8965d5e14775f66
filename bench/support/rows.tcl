# Declaring rows, and timing them in this process.
#
# A measurement is a list: "ok", milliseconds and perhaps the peak of memory in bytes; or "failed"
# and the reason.

namespace eval ::bench {
    variable folder [file dirname [file dirname [file normalize [info script]]]]
    variable declared {}

    # Each side warms up for at least 2 runs and `warm` seconds, and then takes the median of at
    # least 5 runs and `timed` seconds. A CPU is shared with other programs, so it needs longer.
    variable durations {gpu {warm 0.03 timed 0.1} cpu {warm 0.1 timed 0.5}}
    variable default_peers {gpu cupy cpu numpy}
}

# Declares a row; docs/benchmarks.md describes the options.
proc ::bench::row {name args} {
    variable declared
    set options [dict merge {-setup {} -cleanup {} -operations 1 -bytes {} -memory 0} $args]
    foreach required {-title -body -check} {
        if {![dict exists $options $required]} {
            error "row \"$name\" has no $required"
        }
    }
    lappend declared [dict merge $options [dict create -name $name -file [info script]]]
}

# The rows for a class of device, "gpu" or "cpu", that match any of the patterns. `files` is a
# glob for those that declare them.
proc ::bench::select_rows {class patterns {files rows/*.tcl}} {
    variable folder
    variable declared {}
    foreach file [lsort [glob -directory $folder $files]] {
        namespace eval ::bench [list source -encoding utf-8 $file]
    }
    lmap options $declared {
        set wanted [expr {[llength $patterns] == 0}]
        set group [file rootname [file tail [dict get $options -file]]]
        foreach pattern $patterns {
            if {[string match $pattern [dict get $options -name]] || [string match $pattern $group]} {
                set wanted 1
            }
        }
        if {!$wanted || ![dict exists $options -$class]} {
            continue
        }
        ForClass $options $class $group
    }
}

proc ::bench::ForClass {options class group} {
    variable default_peers
    variable durations
    set settings [dict merge [dict create peers [dict get $default_peers $class]] \
        [dict get $options -$class]]
    set row [dict merge [dict get $durations $class] [dict filter $settings key peers]]
    foreach key {name setup body check cleanup operations memory} {
        dict set row $key [dict get $options -$key]
    }

    # The title shows a size as it was written, such as 2^28.
    set written [dict remove $settings peers]
    dict set row title [dict with written {subst -nocommands [dict get $options -title]}]
    dict set row parameters [dict map {name value} $written {
        expr {[regexp {^(\d+)\^(\d+)$} $value -> base power] ? $base ** $power : $value}
    }]
    set bytes [dict get $options -bytes]
    dict set row bytes [expr {$bytes eq "" ? "" : [Evaluate $bytes [dict get $row parameters]]}]
    dict merge $row [dict create class $class group $group]
}

# An expression of a row's parameters, and of `width`, the bytes in an element of its `dtype`.
proc ::bench::Evaluate {expression parameters} {
    dict with parameters {}
    if {[info exists dtype] && [regexp {\d+$} $dtype bits]} {
        set width [expr {$bits / 8}]
    }
    expr $expression
}

# The median milliseconds of `body`, which shares its variables with `setup`.
proc ::bench::median_time {class setup body} {
    variable durations
    lassign [measure [dict merge [dict get $durations $class] [dict create setup $setup \
        body $body check {} cleanup {} parameters {} operations 1 memory 0]] pinion::sync] \
        status time
    if {$status ne "ok"} {
        error $time
    }
    return $time
}

# The bytes that a plain kernel reads and writes in a millisecond.
proc ::bench::copy_rate {class} {
    set count [expr {$class eq "gpu" ? 2**28 : 2**25}]
    pinion::kernel ::bench::plain_copy {global const float4 *from, global float4 *to} {
        to[get_global_id(0)] = from[get_global_id(0)];
    } -unchecked 1
    set time [median_time $class \
        [list vexpr "a = rand($count, type=\"float32\"); b = a + 1"] \
        "plain_copy \$a b -global [expr {$count / 4}]"]
    expr {8.0 * $count / $time}
}

# Runs a row's scripts as one procedure, whose arguments are the row's parameters. The command
# `drain` waits for the device.
proc ::bench::measure {row drain} {
    dict with row {}
    set runs [list while {[::bench::another_run]} $body\n$drain]
    variable peak {}
    if {$memory} {
        set runs [join [list {pinion::stats reset} $runs \
            {set ::bench::peak [dict get [pinion::stats] bytes_peak]}] \n]
    }
    set procedure [string cat $setup \n [list try $runs\n$check finally $cleanup]]
    variable timer [dict create warm $warm timed $timed drain $drain warm_runs {} runs {}]
    try {
        apply [list [dict keys $parameters] $procedure ::bench] {*}[dict values $parameters]
    } on error message {
        return [list failed $message]
    }
    set runs [lsort -real [dict get $timer runs]]
    list ok [expr {1e3 * [lindex $runs [expr {[llength $runs] / 2}]] / $operations}] {*}$peak
}

# Runs a row's body four times. Gives "ok" with the milliseconds of the first run and the median of
# the others, or "failed" and the reason.
proc ::bench::measure_first {row} {
    dict with row {}
    variable times {}
    set run [list time $body\npinion::sync]
    set runs [string repeat "lappend ::bench::times \[lindex \[$run\] 0\]\n" 4]
    set procedure [string cat $setup \npinion::sync\n [list try $runs$check finally $cleanup]]
    try {
        apply [list [dict keys $parameters] $procedure ::bench] {*}[dict values $parameters]
    } on error message {
        return [list failed $message]
    }
    set later [lsort -real [lassign $times first]]
    list ok [expr {$first / 1e3}] [expr {[lindex $later 1] / 1e3}]
}

# Records the run that has just ended, and gives whether another is needed.
proc ::bench::another_run {} {
    set now [clock microseconds]
    variable timer
    variable run_start
    if {[dict exists $timer phase]} {
        dict lappend timer [dict get $timer phase] [expr {($now - $run_start) * 1e-6}]
    } else {
        {*}[dict get $timer drain]
    }

    # The first run builds kernels, during which a GPU idles and slows its clock.
    set warm_runs [lrange [dict get $timer warm_runs] 1 end]
    set is_warm [IsEnough $warm_runs 1 [dict get $timer warm]]
    dict set timer phase [expr {$is_warm ? "runs" : "warm_runs"}]
    if {[IsEnough [dict get $timer runs] 5 [dict get $timer timed]]} {
        return 0
    }
    set run_start [clock microseconds]
    return 1
}

proc ::bench::IsEnough {runs count seconds} {
    expr {[llength $runs] >= 200 ||
          ([llength $runs] >= $count && [tcl::mathop::+ {*}$runs] >= $seconds)}
}

# For setups: makes data without a device, as reading a file would.
proc ::bench::on_host {script} {
    set limit [pinion::configure -hostlimit]
    pinion::configure -hostlimit [expr {2**40}]
    uplevel 1 [list vexpr $script]
    pinion::configure -hostlimit $limit
}

# For checks: fails unless each number is within `tolerance` of the one expected, relative to that
# or to 1, whichever is larger.
proc ::bench::expect {expected actual {tolerance 0}} {
    if {[llength $expected] == 0 || [llength $expected] != [llength $actual]} {
        error "wrong result: expected [llength $expected] numbers but got [llength $actual]"
    }
    foreach want $expected got $actual {
        if {$got != $got || abs($got - $want) > $tolerance * max(1, abs($want))} {
            error "wrong result: expected $want but got $got"
        }
    }
}

# For checks: a list of about 60 evenly spaced elements, the last among them.
proc ::bench::sample {array} {
    vexpr {elements = flat(array); count = shape(elements)}
    set step [expr {$count / 61 | 1}]
    set first [expr {($count - 1) % $step}]
    vexpr {tolist(elements[first:-1:step])}
}
