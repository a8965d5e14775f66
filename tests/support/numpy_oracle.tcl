# Compares results with NumPy's, which runs beside the test in numpy_oracle.py.

namespace eval ::numpy {
    variable channel [start_numpy [project_file tests support numpy_oracle.py]]
    variable faults {}
    variable checks 0
}

proc ::numpy::Ask {args} {
    variable channel
    puts $channel [string map {\n " "} [join $args \t]]
    if {[gets $channel answer] < 0} {
        error "NumPy did not answer"
    }
    return $answer
}

# Runs a Python file of helpers, which see the names that expressions see.
proc ::numpy::load {path} {
    if {[::tcltest::testConstraint numpy]} {
        Ask load $path
    }
}

# Sets a variable, in the caller and for NumPy, to the value of a Python expression.
proc ::numpy::let {name expression} {
    upvar 1 $name array
    lassign [split [Ask let $name $expression] \t] type shape elements
    set array [pinion::$type [pinion::reshape $elements {*}$shape]]
    return
}

# Notes a fault unless a `vexpr` program and a Python expression agree in type, shape and values.
# A tolerance is relative for reals. For integers, one of 1 or more is absolute.
proc ::numpy::agree {program expression {tolerance 0}} {
    variable faults
    variable checks
    set result [uplevel 1 [list pinion::vexpr $program]]
    set type [pinion::dtype $result]
    set shape [pinion::shape $result]
    set elements [pinion::tolist [pinion::flat $result]]
    set fault [Ask check $expression $tolerance $type $shape $elements]
    incr checks
    if {$fault ne ""} {
        lappend faults "$program, as $type of shape $shape: $fault"
    }
}

# A test whose body calls `agree`, and that passes if all of those calls do.
proc ::numpy::test {name description body} {
    variable faults {}
    variable checks 0
    uplevel 1 [list ::tcltest::test $name $description -constraints numpy \
        -body "$body\n::numpy::Verdict" -result agreed]
}

proc ::numpy::Verdict {} {
    variable faults
    variable checks
    expr {$checks > 0 && $faults eq "" ? "agreed" : [join $faults \n]}
}
