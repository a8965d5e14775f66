# The TclOpenCL package: TclOO classes on top of the opencl package.

package require vectcl
package require pinion
package require opencl

namespace eval ::TclOpenCL {
    namespace export platforms program Buffer Context CommandQueue Program
}

apply {{folder} {
    foreach part {resource devices buffer kernel program} {
        uplevel #0 [list source -encoding utf-8 [file join $folder $part.tcl]]
    }
}} [file dirname [info script]]

package provide TclOpenCL 0.2
