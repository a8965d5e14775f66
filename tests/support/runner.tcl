# The test runner behind tests/all.tcl.
#
# A job is one file run one way. It is a dict of its name, file, variables (the environment, as
# arguments of `env`), wrapper (the command that starts tclsh) and checked (whether under Oclgrind).

namespace eval ::runner {
    variable times_file

    # Every file that the run writes goes under this folder.
    variable scratch

    # The program that runs the files.
    variable tclsh

    variable running 0
    variable totals {passed 0 failed 0 skipped 0}
    variable failed_jobs {}

    # How many tests were skipped for want of each constraint.
    variable wants {}
    variable times {}
}

proc ::runner::find_files {folder patterns} {
    set folder [file normalize $folder]
    lmap file [lsort [glob -nocomplain -directory $folder */*.test]] {
        set path [file join [file tail $folder] [Name $file]]
        set wanted [expr {[llength $patterns] == 0}]
        foreach pattern $patterns {
            if {[string match *$pattern* $path] || [file normalize $pattern] eq $file} {
                set wanted 1
            }
        }
        if {!$wanted} {
            continue
        }
        set file
    }
}

# Runs the files with all.tcl's options, prints the report, and gives whether nothing failed.
proc ::runner::run {files options} {
    variable times_file
    variable scratch
    variable running
    variable totals
    variable failed_jobs
    variable tclsh [dict get $options -tclsh]

    set build [file normalize [dict get $options -build]]
    set timeout [dict get $options -timeout]
    set times_file [file join $build test-times.txt]
    fconfigure stdout -buffering line
    set started [clock seconds]
    set scratch [exec mktemp -d -t pinion-tests-XXXXXX]
    try {
        SetEnvironment $build
        set device [DescribeDevice $timeout]
        puts "Device: [dict get $device name]"
        set jobs [concat {*}[lmap file $files {JobsFor $file [dict get $device type]}]]
        set jobs [Chosen [dict get $options -only] [dict get $options -skip] $jobs]
        if {[llength $jobs] == 0} {
            puts "-only and -skip leave nothing to run"
            return 0
        }
        set jobs [lmap job $jobs {Preloading [dict get $options -preload] $job}]
        foreach job [SlowestFirst $jobs] {
            while {$running >= [dict get $options -jobs]} {
                vwait ::runner::running
            }
            Start $job [file join $scratch [incr serial]] $timeout
        }
        while {$running > 0} {
            vwait ::runner::running
        }
    } finally {
        file delete -force $scratch
    }
    SaveTimes

    puts "[llength $jobs] runs on [dict get $device name] in [expr {[clock seconds] - $started}] s"
    ReportSkips
    foreach name [lsort $failed_jobs] {
        puts "Failed: $name"
    }
    dict with totals {
        puts "$passed passed, $failed failed, $skipped skipped"
    }
    expr {$failed == 0}
}

proc ::runner::ReportSkips {} {
    variable wants
    if {[dict size $wants] > 0} {
        set counts [lmap {want count} [lsort -stride 2 -dictionary $wants] {
            string cat "$want ($count)"
        }]
        puts "Skipped for want of: [join $counts {, }]"
    }
}

proc ::runner::Name {file} {
    file join {*}[lrange [file split $file] end-1 end]
}

proc ::runner::Read {path} {
    set channel [open $path]
    fconfigure $channel -encoding iso8859-1
    set bytes [read $channel]
    close $channel
    return $bytes
}

# Keeps the tests away from the user's caches. A variable that is already set stays as it is.
proc ::runner::SetEnvironment {build} {
    global env
    variable scratch

    # Each job runs in a folder of its own, where a relative path would mean something else.
    lappend env(TCLLIBPATH) [file join $build lib]
    set env(TCLLIBPATH) [lmap folder $env(TCLLIBPATH) {file normalize $folder}]
    foreach name {PINION_TEST_DATA PINION_TEST_VECTCL} {
        if {[info exists env($name)]} {
            set env($name) [file normalize $env($name)]
        }
    }

    # The jobs share PoCL's cache, so a run compiles each kernel once.
    set defaults [dict create PINION_CACHE_DIR "" POCL_CACHE_DIR [file join $scratch pocl]]
    dict for {name value} $defaults {
        if {![info exists env($name)]} {
            set env($name) $value
        }
    }
}

# Another process asks, so that a driver which crashes cannot take the runner with it.
proc ::runner::DescribeDevice {timeout} {
    set script {
        catch {package require pinion; pinion::device} answer
        puts $answer
    }
    catch {exec timeout $timeout $::runner::tclsh << $script 2> /dev/null} answer
    if {[dict exists $answer name] && [dict exists $answer type]} {
        return $answer
    }
    dict create name "no device ($answer)" type none
}

proc ::runner::JobsFor {file device_type} {
    set name [Name $file]
    set plain [dict create name $name file $file variables {} wrapper {} checked 0]
    # Pinion would quietly do a device's work on the host. With a device named, that work is an
    # error instead, and with the highest limit only the tests that ask for a device have any.
    if {$device_type eq "none"} {
        dict set plain variables [list PINION_DEVICE=0 PINION_HOST_LIMIT=[expr {1 << 62}]]
    }
    if {[NeedsDisplay $file]} {
        dict set plain wrapper {xvfb-run --auto-servernum}
    }
    set jobs [list $plain]
    if {![string match kernels/* $name]} {
        return $jobs
    }

    if {$device_type ni {gpu none}} {
        lappend jobs [dict replace $plain name "$name (gpu schedule)" \
            variables {PINION_SCHEDULE=gpu PINION_BACKGROUND=1}]
    }
    foreach schedule {cpu gpu} {
        lappend jobs [UnderOclgrind $plain $schedule "$schedule schedule"]
        if {[info exists ::env(PINION_TEST_LONG)] && $::env(PINION_TEST_LONG)} {
            lappend jobs [UnderOclgrind $plain $schedule "$schedule schedule, groups of 1" \
                --max-wgsize 1]
        }
    }
    return $jobs
}

# Without pooling, each buffer has its exact size, so that an overrun shows.
proc ::runner::UnderOclgrind {job schedule label args} {
    dict replace $job name "[dict get $job name] (Oclgrind, $label)" checked 1 \
        variables [list PINION_SCHEDULE=$schedule PINION_POOL_LIMIT=0 PINION_DEVICE=] \
        wrapper [list oclgrind --data-races --check-api --max-errors 5 {*}$args]
}

# This comes last in the wrapper, because Oclgrind puts itself first in LD_PRELOAD.
proc ::runner::Preloading {library job} {
    if {$library ne ""} {
        dict lappend job wrapper sh -c {LD_PRELOAD="$0 $LD_PRELOAD" exec "$@"} \
            [file normalize $library]
    }
    return $job
}

# The jobs whose names match each pattern of `only`, and none of `skip`.
proc ::runner::Chosen {only skip jobs} {
    lmap job $jobs {
        if {0 in [Matches $only $job] || 1 in [Matches $skip $job]} {
            continue
        }
        set job
    }
}

proc ::runner::Matches {patterns job} {
    lmap pattern $patterns {string match -nocase *$pattern* [dict get $job name]}
}

proc ::runner::NeedsDisplay {file} {
    if {[info exists ::env(DISPLAY)] && $::env(DISPLAY) ne ""} {
        return 0
    }
    expr {[auto_execok xvfb-run] ne "" && [regexp -nocase {\mtk\M} [Read $file]]}
}

# Orders jobs by their last times. Those without one go first, the longest file leading.
proc ::runner::SlowestFirst {jobs} {
    variable times_file
    variable times
    if {[file exists $times_file]} {
        set times [Read $times_file]
    }
    set ranked [lmap job $jobs {
        if {[dict exists $times [dict get $job name]]} {
            list $job [dict get $times [dict get $job name]]
        } else {
            list $job [expr {1e6 + [file size [dict get $job file]]}]
        }
    }]
    lmap pair [lsort -real -decreasing -index 1 $ranked] {lindex $pair 0}
}

proc ::runner::SaveTimes {} {
    variable times_file
    variable times
    if {[file writable [file dirname $times_file]]} {
        set channel [open $times_file.[pid] w]
        dict for {name seconds} $times {
            puts $channel [list $name $seconds]
        }
        close $channel
        file rename -force $times_file.[pid] $times_file
    }
}

proc ::runner::Start {job folder timeout} {
    variable running
    variable totals
    variable wants
    if {[dict get $job checked] && [auto_execok oclgrind] eq ""} {
        puts [format "skip  %7s  %s: Oclgrind is not installed" "" [dict get $job name]]
        dict incr totals skipped
        dict incr wants oclgrind
        return
    }

    # The pipe carries only the exit status, so a process that a test leaves behind cannot hold it
    # open. `timeout` ends the test's children as well as the test.
    set shell {cd "$0/work" && "$@" </dev/null >../output 2>../errors; echo $?}
    set command [list timeout --kill-after=5 $timeout env TMPDIR=$folder/tmp \
        {*}[dict get $job variables] {*}[dict get $job wrapper] \
        $::runner::tclsh [dict get $job file]]
    file mkdir $folder/work $folder/tmp
    set pipe [open |[list sh -c $shell $folder {*}$command 2> /dev/null]]
    fileevent $pipe readable [namespace code [list Finish $job $folder $pipe [clock milliseconds]]]
    incr running
}

proc ::runner::Finish {job folder pipe started} {
    variable running
    variable totals
    variable failed_jobs
    variable times
    variable wants

    incr running -1
    set status [string trim [read $pipe]]
    catch {close $pipe}
    set seconds [expr {([clock milliseconds] - $started) / 1000.0}]
    set name [dict get $job name]
    dict set times $name $seconds

    set output [Read $folder/output]
    set errors [Read $folder/errors]
    lassign [Counts $output] passed skipped failed
    set fault [Fault $job $status $output $errors]
    if {$fault ne ""} {
        set failed [expr {max($failed, 1)}]
    }
    foreach outcome {passed failed skipped} {
        dict incr totals $outcome [set $outcome]
    }
    # tcltest lists these after its summary.
    foreach {- count want} [regexp -all -inline -line {^\t(\d+)\t(.+)$} $output] {
        dict incr wants $want $count
    }

    set line [format "%5.1f s  %s: %d passed" $seconds $name $passed]
    if {$skipped > 0} {
        append line ", $skipped skipped"
    }
    if {$failed == 0} {
        puts "ok    $line"
        return
    }
    lappend failed_jobs $name
    puts "FAIL  $line, [expr {$fault ne "" ? $fault : "$failed failed"}]"
    set encoding [fconfigure stdout -encoding]
    fconfigure stdout -encoding iso8859-1
    puts [string trim $output\n$errors]\n
    fconfigure stdout -encoding $encoding
}

# The passed, skipped and failed tests of tcltest's last summary; zeros if there is none.
proc ::runner::Counts {output} {
    set summary {\tTotal\t\d+\tPassed\t(\d+)\tSkipped\t(\d+)\tFailed\t(\d+)$}
    lrange [concat 0 0 0 [regexp -all -inline -line $summary $output]] end-2 end
}

# What went wrong with a job apart from its tests, or nothing.
proc ::runner::Fault {job status output errors} {
    if {$status == 124} {
        return "then timed out"
    }
    if {$status > 128} {
        return "then died of signal [expr {$status - 128}]"
    }
    if {$status != 0} {
        return "then exited with status $status"
    }
    if {[Counts $output] eq {0 0 0}} {
        return "and no summary counts any test"
    }
    # Oclgrind's log is standard error. A log file would miss the API checks, and each new context
    # would empty it.
    if {[dict get $job checked] && $errors ne ""} {
        return "but Oclgrind reported a fault"
    }
    return ""
}
