# For the tests of the language, of array values and of fusion.

source [file join [file dirname [info script]] scripts.tcl]

package require pinion
namespace import pinion::*

# Runs a program with no variables but its own.
proc evaluate {program} {
    vexpr $program
}

# Makes a test of each row of description, program and value.
proc test_programs {prefix rows} {
    foreach {description program value} $rows {
        test $prefix.[incr number] $description -body [list evaluate $program] -result $value
    }
}
