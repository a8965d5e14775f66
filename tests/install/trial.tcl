# Uses the archive on a machine that has little else. `scripts/archive try` runs this.
#
#   tclsh trial.tcl tcl|plots|device
#
# The argument tells what the machine has: Tcl alone, Pango too, or an OpenCL driver as well.

set has [lindex $argv 0]
set here [file dirname [file normalize [info script]]]
source [file join $here uses.tcl]
set docs [file join $here pinion[package require pinion] doc]
cd $here

proc expect {what expected result} {
    if {$result ne $expected} {
        error "$what gave \"$result\" instead of \"$expected\""
    }
    puts "  $what: $result"
}

proc count_coins {} {
    lindex [split [exec [info nameofexecutable] $::docs/examples/coins.tcl] \n] 0
}

expect coins 24 [count_coins]
expect product 262144.0 [pinion::vexpr {a = ones(64, 64); sum(flat(a * a))}]
foreach format {png tif jpg} {
    expect $format {2 2} [pinion::shape [written_and_read a.$format]]
}

dict set uses MPI [lreplace [dict get $uses MPI] 1 1 {MPI openmpi-bin}]
if {$has eq "tcl"} {
    dict set uses Cairo [lreplace [dict get $uses Cairo] 1 1 {Cairo libpangocairo-1.0-0}]
}
dict for {library use} $uses {
    expect $library [lindex $use 1] [outcome $library]
}

expect "a device" [expr {$has eq "device"}] [expr {[pinion::device] ne ""}]
if {$has eq "device"} {
    set env(PINION_WARMUP) 0
    expect "coins on [dict get [pinion::device] name]" 24 [count_coins]
}
