# Usage: tclsh seeds.tcl folder ?others ...?
#
# Writes small inputs for the fuzzer to start from, into a folder for each target under `folder`.
# The files in the `others` join those of the target that reads their format.

package require pinion
package require opencl
foreach part {checks file_samples text_samples} {
    source [file join [file dirname [info script]] $part.tcl]
}
set others [lassign $argv folder]

# A program's binary is sealed as a cache entry is. Its payload starts after eight bytes.
set program [opencl::createProgramWithSource [pinion::context] {
    kernel void put(global int *out, constant float4 *in, local char *tile, long n) {}
}]
$program build
set entry [$program info binaries]
set samples(cache) [list $entry [string range $entry 8 [string first \0 $entry]+8]]

foreach other $others {
    add_samples $other
}

foreach name [array names samples] {
    file mkdir $folder/$name
    set number 0
    foreach bytes $samples($name) {
        check::Write $folder/$name/[incr number] $bytes
    }
}
