# Sourced by the tests in this folder.

source [file join [file dirname [info script]] .. support setup.tcl]
package require pinion
namespace path ::pinion

source [project_file tests support numpy_oracle.tcl]
testConstraint numpy [expr {[find_python scipy] ne ""}]
numpy::load [project_file tests sparse oracle.py]

set inexact_types {float32 float64 complex64 complex128}

# As `on_host_and_device`, but a CPU, which builds kernels slowly, takes part only in a long run.
proc on_host_and_gpu {script} {
    uplevel 1 [list on_host_and_device [list if {
        $where eq "host" || [device_is_gpu] || [testConstraint long]
    } $script]]
}

# Sets a variable, in the caller and for SciPy, to the sparse matrix of a Python expression.
proc let_sparse {name expression} {
    numpy::let extents "keep('$name', $expression)"
    foreach part {i j values} k {0 1 2} {
        numpy::let $part "entries($name)\[$k\]"
    }
    upvar 1 $name matrix
    set matrix [vexpr {sparse(i, j, values, extents[0], extents[1])}]
    return
}

proc let_random {name type rows columns count {skew 1}} {
    uplevel 1 [list let_sparse $name "scattered('$type', ($rows, $columns), $count, $skew)"]
}

# Notes a fault unless a program gives the sparse matrix of a Python expression, entry for entry.
proc agree_sparse {program expression {tolerance 0}} {
    set matrix [uplevel 1 [list vexpr $program]]
    numpy::agree {int64(list(issparse(matrix), rows(matrix), cols(matrix)))} \
        "np.int64((1, *($expression).shape))"
    foreach part [triplets $matrix] k {0 1 2} {
        numpy::agree part "entries($expression)\[$k\]" $tolerance
    }
}
