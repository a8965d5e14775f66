# Measures how CPU time and peak memory grow from a job's usual size to ten times that, on Linux.
#
#     tclsh bench/growth.tcl ?pattern ...?
#
# A pattern is a glob for the name of a case, or for its file in growth/. The exit status is 1 if a
# case fails, or grows much faster than its job.

set bench [file dirname [file normalize [info script]]]

# Ten times the job may cost this many times as much, since it no longer fits the CPU's caches.
set most_growth 25
# Smaller figures are mostly noise, so they count as these.
set least_milliseconds 5
set least_megabytes 2

# Each script runs with the size in `n`. -files writes into the current folder, in a process of its
# own. Only -body is measured, and it must give n. -steep says why a case is known to grow faster.
proc case {name n args} {
    set ::cases($name) [dict merge {-files {} -setup {} -steep {}} $args [list n $n]]
    lappend ::names $name [file rootname [file tail [info script]]]
}

# Joins a template's text for each `i` from 0 to count - 1.
proc repeated {count template {separator \n}} {
    set texts {}
    for {set i 0} {$i < $count} {incr i} {
        lappend texts [subst $template]
    }
    join $texts $separator
}

proc write {path bytes} {
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}

proc first_number {path {after ^}} {
    set channel [open $path]
    regexp "$after\\s*(\\d+)" [read $channel] -> number
    close $channel
    return $number
}

proc cpu_milliseconds {} {
    # A thread's total is brought up to date when it sleeps.
    after 1
    set threads [lmap path [glob /proc/self/task/*/schedstat] {first_number $path}]
    expr {[tcl::mathop::+ {*}$threads] / 1e6}
}

proc peak_megabytes {} {
    expr {[first_number /proc/self/status VmHWM:] / 1024.0}
}

proc start_measuring {} {
    pinion::sync
    # This brings the peak down to what is in use now.
    write /proc/self/clear_refs 5
    set ::start [list [cpu_milliseconds] [peak_megabytes]]
}

proc cost_since_start {} {
    pinion::sync
    lassign $::start milliseconds megabytes
    list [expr {[cpu_milliseconds] - $milliseconds}] [expr {[peak_megabytes] - $megabytes}]
}

proc measured {name n} {
    cd $n
    set case $::cases($name)
    lassign [apply [list n "[dict get $case -setup]
        start_measuring
        list \[[dict get $case -body]\] \[cost_since_start\]"] $n] result cost
    if {$result != $n} {
        error "the result is $result, not $n"
    }
    cd ..
    return $cost
}

proc write_files {name args} {
    foreach n $args {
        file mkdir $n
        cd $n
        apply [list n [dict get $::cases($name) -files]] $n
        cd ..
    }
}

# A small run first loads the libraries and builds the kernels.
proc measure {name small n} {
    measured $name $small
    puts [measured $name $n]
}

proc in_new_process {args} {
    exec [info nameofexecutable] [file join $::bench growth.tcl] -call {*}$args
}

# Gives whether the case grows in step with its job, or is known not to.
proc report {name} {
    set usual [dict get $::cases($name) n]
    set small [expr {$usual / 10}]
    set large [expr {$usual * 10}]
    in_new_process write_files $name $small $usual $large
    lassign [in_new_process measure $name $small $usual] usual_time usual_memory
    lassign [in_new_process measure $name $small $large] large_time large_memory
    set time [expr {$large_time / max($usual_time, $::least_milliseconds)}]
    set memory [expr {$large_memory / max($usual_memory, $::least_megabytes)}]
    set reason [dict get $::cases($name) -steep]
    set is_in_step [expr {max($time, $memory) <= $::most_growth}]
    puts [format "%-28s %9d %8.1f %8.1f %6.1f %8.1f %8.1f %6.1f%s" $name $usual \
        $usual_time $large_time $time $usual_memory $large_memory $memory \
        [expr {$is_in_step ? "" : "  STEEP $reason"}]]
    expr {$is_in_step || $reason ne ""}
}

foreach path [lsort [glob -directory $bench growth/*.tcl]] {
    source $path
}

if {[lindex $argv 0] eq "-call"} {
    lappend auto_path [file join [file dirname $bench] build lib]
    package require pinion
    namespace path pinion
    pinion::configure -hostlimit [expr {1 << 62}]
    {*}[lrange $argv 1 end]
    exit
}

fconfigure stdout -buffering line
puts [format "%-28s %9s %8s %8s %6s %8s %8s %6s" \
    case n "ms, n" "ms, 10n" ratio "MB, n" "MB, 10n" ratio]
close [file tempfile scratch]
set has_failed 0
foreach {name group} $names {
    set matches [lmap pattern $argv {
        expr {[string match $pattern $name] || [string match $pattern $group]}
    }]
    if {$argc > 0 && 1 ni $matches} {
        continue
    }
    file delete $scratch
    file mkdir $scratch
    cd $scratch
    try {
        if {![report $name]} {
            set has_failed 1
        }
    } on error message {
        puts "$name FAILED: [lindex [split $message \n] 0]"
        set has_failed 1
    } finally {
        cd $bench
        file delete -force $scratch
    }
}
file delete $scratch
exit $has_failed
