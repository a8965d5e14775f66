# The packages that an example may need and a machine may lack.

source [project_file tests support mpi.tcl]

testConstraint tk [expr {![catch {run_tcl {package require pinion::tk; exit}}]}]
testConstraint togl [expr {![catch {run_tcl {
    foreach package {Tk Togl pinion::gl} {package require $package}
    exit
}}]}]

# The constraints of a test that runs some code.
proc ::manual::constraints_of {code} {
    set optional {Tk tk pinion::tk tk Togl togl pinion::gl togl pinion::mpi mpi}
    dict values [dict filter $optional key {*}[matches {package require ([\w:]+)} $code]]
}
