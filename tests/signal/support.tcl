# What the tests of signals share.

source [file join [file dirname [info script]] .. support setup.tcl]
source [project_file tests support numpy_oracle.tcl]
package require pinion
namespace import pinion::vexpr
numpy::load [project_file tests signal oracle.py]

# A CPU device builds kernels too slowly for these sweeps; kernels/signals.test covers it.
proc on_host_and_fast_device {script} {
    uplevel 1 [list on_host_and_device [list if {
        $where eq "host" || [device_is_gpu] || [testConstraint long]
    } $script]]
}

# Compares a program with a Python expression, after putting the caller's variables into both. The
# expression sees float64, and its result is rounded to the precision of the caller's array `x`.
proc like_x {program expression {tolerance 1e-11}} {
    upvar 1 x x
    lassign [uplevel 1 [list subst -nocommands [list $program $expression]]] program expression
    if {[pinion::dtype $x] in {int8 uint8 int16 uint16 float32 complex64}} {
        set tolerance [expr {max($tolerance, 2e-5)}]
    }
    uplevel 1 [list numpy::agree $program "rounded_as(x, lambda x: $expression)" $tolerance]
}

# The same for a result whose type does not depend on a signal.
proc like {program expression {tolerance 1e-11}} {
    set both [uplevel 1 [list subst -nocommands [list $program $expression]]]
    uplevel 1 [list numpy::agree {*}$both $tolerance]
}
