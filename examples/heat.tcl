#!/usr/bin/env tclsh
# Heat spreads from the top edge of a plate, whose rows are shared among the ranks.
#
#   mpirun -n 4 tclsh heat.tcl ?size? ?steps? ?output.npy?

package require pinion::mpi
namespace import pinion::*
namespace path pinion

lassign [list {*}$argv {*}[lrange {512 1000 {}} $argc end]] size steps output
set is_root [expr {[mpi rank] == 0}]

set plate {}
if {$is_root} {
    vexpr {plate = zeros(size, size, type="float32"); plate[0, :] = 100}
}

# The first and last rows of a part are the plate's edge or a neighbour's rows. A step leaves both
# alone, so it is the same on any number of ranks.
set u [mpi scatter $plate -halo 1]
for {set step 0} {$step < $steps} {incr step} {
    vexpr {u[1:-2, 1:-2] = (u[:-3, 1:-2] + u[2:, 1:-2] + u[1:-2, :-3] + u[1:-2, 2:]) / 4}
    mpi halo u 1
}
set plate [mpi gather $u -halo 1]

if {$is_root} {
    puts [format "mean temperature %.6f after %d steps" [vexpr {mean(float64(flat(plate)))}] $steps]
    if {$output ne ""} {
        save $output $plate
    }
}
