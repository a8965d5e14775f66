# Sourced first by the tests that need Tk. Without a display, or in a build without Tk, they lack
# the constraint `tk`.

source [file join [file dirname [info script]] setup.tcl]

package require pinion
namespace import pinion::vexpr

if {[testConstraint tk [expr {![catch {package require Tk}]}]]} {
    wm withdraw .
    try {
        package require pinion::tk
    } trap {PINION USAGE} {} {
        testConstraint tk 0
    }
}

# An error in a binding or an idle script fails the file.
interp bgerror {} {apply {{message options} {
    puts stderr [dict get $options -errorinfo]
    exit 1
}}}

# Tk would otherwise wait for its main window to be closed.
proc finish_tests {} {
    cleanupTests
    catch {destroy .}
}
