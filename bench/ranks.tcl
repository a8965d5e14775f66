#!/usr/bin/env tclsh
# Measures the costs that go into the model of scaling in docs/mpi.md. Ranks that share a
# device slow each other, so with only one, take the step and the halo from a run with one rank.
#
#   mpirun -n 2 tclsh bench/ranks.tcl

package require pinion::mpi
namespace import pinion::*
namespace path pinion

# The seconds of a script on the slowest rank, in its best run.
proc seconds {runs script} {
    set times [lmap _ [lrepeat $runs {}] {
        mpi barrier
        mpi allreduce max [lindex [uplevel 1 [list time "$script; pinion::sync"]] 0]
    }]
    expr {1e-6 * [tcl::mathfunc::min {*}$times]}
}

proc report {name value unit} {
    if {[mpi rank] == 0} {
        puts [format "%-44s %10.3g %s" $name $value $unit]
    }
}

if {[mpi rank] == 0} {
    puts "Device of rank 0: [dict get [device] name]"
}

vexpr {u = rand(8192, 8192, type="float32"); block = to_host(u[:1023])}
set bytes [expr {4 * [size $block]}]

set step [seconds 21 {
    vexpr {u[1:-2, 1:-2] = (u[:-3, 1:-2] + u[2:, 1:-2] + u[1:-2, :-3] + u[1:-2, 2:]) / 4}
}]
report "heat step, for each element" [expr {1e9 * $step / [size $u]}] ns
report "agreement, as in a barrier" [expr {1e6 * [seconds 201 {mpi barrier}]}] us
report "halo of one row of 32 KiB on each side" \
    [expr {1e6 * [seconds 201 {mpi halo u 1 -wrap 1}]}] us
if {[mpi size] > 1} {
    report "broadcast of 32 MiB" [expr {1e-9 * $bytes / [seconds 21 {mpi broadcast $block}]}] GB/s
}
