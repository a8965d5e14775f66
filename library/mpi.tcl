# The part of pinion::mpi that is in Tcl.

package require pinion

namespace eval ::pinion::mpi {
    namespace export {[a-z]*}
    namespace ensemble create
}

# Tcl does not tell exit handlers the status. After an error that nothing catches, tclsh too calls
# the exit command.
proc ::pinion::mpi::NoteExit {command operation} {
    set status [lindex $command 1]
    ::pinion::internal::note_exit [expr {[string is entier -strict $status] && $status != 0}]
}

::pinion::internal::start_mpi \
    [file join [file dirname [info script]] libpinion_mpi[info sharedlibextension]]
trace add execution ::exit enter ::pinion::mpi::NoteExit
