# What the tests of fits share.

source [file join [file dirname [info script]] .. support setup.tcl]
source [project_file tests support numpy_oracle.tcl]
package require pinion
namespace import pinion::vexpr pinion::vproc
numpy::load [project_file tests fit oracle.py]

# A CPU device builds kernels too slowly for these sweeps; kernels/fits.test covers it.
proc on_host_and_fast_device {script} {
    uplevel 1 [list on_host_and_device [list if {
        $where eq "host" || [device_is_gpu] || [testConstraint long]
    } $script]]
}

# Defines the vproc `model` of x and b1, b2 and so on. It works only for a point, or with
# `on_arrays` only for arrays.
proc define_model {formula {on_arrays 0}} {
    set names [lsort -dictionary -unique [regexp -all -inline {\mb\d+} $formula]]
    if {$on_arrays} {
        set formula "x = x + 0 * x\[0\]; [string map {** ^ * .*} $formula]"
    } else {
        set formula "if x == Inf {return(0)}; $formula"
    }
    vproc ::model [list x {*}$names] $formula
}

# Notes a fault unless the parameters and the covariance that a program gives are those of a Python
# expression, to that share of their standard errors.
proc fits_like {program expression {tolerance 1e-3}} {
    lassign [uplevel 1 [list vexpr $program]] p covariance
    set found [lmap result [list $p $covariance] {pinion::tolist [pinion::flat $result]}]
    numpy::let distance "misfit('[join $found "', '"]', $expression)"
    incr ::numpy::checks
    if {![vexpr {distance[0] < tolerance}]} {
        lappend ::numpy::faults "$program gives $p, which is $distance from $expression"
    }
}
