# Sourced first by every test file.

package require tcltest 2.5
namespace import ::tcltest::*
::tcltest::configure {*}$argv

source [file join [file dirname [info script]] scripts.tcl]

# Where a test runs must not depend on how much came before it in its file.
if {![info exists ::env(PINION_WARMUP)]} {
    set ::env(PINION_WARMUP) 0
}

namespace eval ::support {
    namespace export on_host_and_device close_to run_script run_tcl data_file project_file
    namespace export find_python start_numpy device_is_gpu types_on test_refusals has_module

    variable root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
}

# Files that are not part of the project come from the folder that PINION_TEST_DATA names.
testConstraint testData [info exists ::env(PINION_TEST_DATA)]

# A sanitizer holds freed memory back, and refuses to bind a library to its own symbols.
testConstraint unsanitized [expr {![info exists ::env(PINION_TEST_SANITIZED)]}]

# What is too slow for CI runs only under scripts/check.
testConstraint long [expr {[info exists ::env(PINION_TEST_LONG)] && $::env(PINION_TEST_LONG)}]

# tcltest runs each test's body through this. On a machine with no device the runner makes a
# device's work an error, and a test that meets it is skipped.
proc ::tcltest::EvalTest {body} {
    if {[catch {uplevel 1 $body} result options] == 1 &&
        [dict get $options -errorcode] eq {PINION DEVICE NONE} &&
        [string match PINION_DEVICE:* $result]} {
        Skip device
    }
    dict incr options -level
    return -options $options $result
}

# These ask the device when a test first names them.
::tcltest::ConstraintInitializer float64 {dict get [pinion::device] float64}
# Mesa's llvmpipe cuts loops short, so each launch there waits to hear whether it has.
::tcltest::ConstraintInitializer longLoops {expr {![::support::device_is name llvmpipe*]}}
# Mesa 22's rusticl aborts or hangs on some mistakes in calls, binaries and build options.
::tcltest::ConstraintInitializer sturdyDriver {expr {![::support::device_is platform rusticl]}}

# Another process asks, since some files must not load a driver.
proc ::support::device_is {key pattern} {
    string match $pattern [run_tcl [format {
        package require pinion
        catch {puts [dict get [pinion::device] %s]}
    } $key]]
}

proc ::support::data_file {args} {
    file join $::env(PINION_TEST_DATA) {*}$args
}

proc ::support::project_file {args} {
    variable root
    file join $root {*}$args
}

# Runs a script of tests twice, with the caller's variable `where` set to "host", then "device".
proc ::support::on_host_and_device {script} {
    upvar 1 where where
    set saved [pinion::configure -hostlimit]
    try {
        foreach {where limit} [list host [expr {1 << 62}] device 0] {
            pinion::configure -hostlimit $limit
            uplevel 1 $script
        }
    } finally {
        pinion::configure -hostlimit $saved
    }
}

# Whether nested lists of numbers agree within `tolerance`, relative to each expected value or
# to 1, whichever is larger. NaN matches NaN, and words match themselves.
proc ::support::close_to {tolerance expected actual} {
    if {[llength $expected] != [llength $actual]} {
        return 0
    }
    foreach want $expected got $actual {
        if {[llength $want] != 1 || [lindex $want 0] ne $want} {
            set same [close_to $tolerance $want $got]
        } else {
            set same [SameNumber $tolerance $want $got]
        }
        if {!$same} {
            return 0
        }
    }
    return 1
}

proc ::support::SameNumber {tolerance want got} {
    set complex {^(.*[^eE])([-+].*)i$}
    if {[regexp $complex $want -> wantReal wantImag] && [regexp $complex $got -> gotReal gotImag]} {
        return [close_to $tolerance [list $wantReal $wantImag] [list $gotReal $gotImag]]
    }
    if {![string is double -strict $want] || ![string is double -strict $got]} {
        return [string equal $want $got]
    }
    if {$want != $want || $got != $got} {
        return [expr {$want != $want && $got != $got}]
    }
    if {abs($want) == Inf || abs($got) == Inf} {
        return [expr {$want == $got}]
    }
    expr {abs($got - $want) <= $tolerance * max(1, abs($want))}
}

customMatch float64 {::support::close_to 1e-12}
customMatch float32 {::support::close_to 1e-5}

# A test for each name, `vexpr` program and end of an error code in `rows`.
proc ::support::test_refusals {prefix rows} {
    foreach {name call code} $rows {
        uplevel 1 [list test $prefix-$name "$call is refused" -body [list pinion::vexpr $call] \
            -returnCodes error -errorCode [list PINION {*}$code] -match glob -result *]
    }
}

# Runs a script file in a new process, with extra environment variables, and gives its output.
proc ::support::run_script {path {arguments {}} {environment {}}} {
    set outer [array get ::env]
    array set ::env $environment
    try {
        set output [exec [interpreter] $path {*}$arguments 2>@1]
        # Mesa 22 says this of any kernel that reads an argument inside a branch.
        regsub {MESA: warning: Treating load_kernel_arg [^\n]*\n?} $output ""
    } finally {
        foreach name [dict keys $environment] {
            if {[dict exists $outer $name]} {
                set ::env($name) [dict get $outer $name]
            } else {
                unset -nocomplain ::env($name)
            }
        }
    }
}

# The same for the text of a script.
proc ::support::run_tcl {script {environment {}}} {
    set channel [file tempfile path]
    puts $channel $script
    close $channel
    try {
        run_script $path {} $environment
    } finally {
        file delete $path
    }
}

# A Python that has the modules, or nothing.
proc ::support::find_python {modules} {
    set probe {import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))}
    foreach python {/usr/bin/python3 python3} {
        if {![catch {exec $python -c $probe {*}$modules}]} {
            return $python
        }
    }
}

# Starts a Python script that needs NumPy, and gives a channel to it. Sets the constraint `numpy`.
proc ::support::start_numpy {script} {
    set python [find_python numpy]
    if {[testConstraint numpy [expr {$python ne ""}]]} {
        set channel [open |[list $python -B $script 2>@stderr] r+]
        chan configure $channel -buffering line
        return $channel
    }
}

# Whether the build has the module of "mpi" or "dicom".
proc ::support::has_module {name} {
    package require pinion
    set library [lindex [lsearch -inline -index 1 [info loaded {}] Pinion] 0]
    file exists [file join [file dirname $library] libpinion_$name[info sharedlibextension]]
}

proc ::support::device_is_gpu {} {
    expr {[llength [pinion::devices]] > 0 && [dict get [pinion::device] type] eq "gpu"}
}

# The types to test on the "host" or the "device". A CPU builds kernels slowly, so it gets `few`.
proc ::support::types_on {where {few {}}} {
    if {$where eq "device" && ![device_is_gpu]} {
        return $few
    }
    list bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128
}

namespace import ::support::*
