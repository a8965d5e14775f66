# Usage: tclsh seeds.tcl folder
#
# Writes small inputs for the fuzzer to start from: into folder/files for the decoders, and into a
# folder of its name for each other target.

package require pinion
package require opencl
source [file join [file dirname [info script]] samples.tcl]

lassign $argv folder
file mkdir $folder/files
foreach {names type shape} {
    {grey.bmp grey.jpg grey.png grey.pgm} uint8 {9 11}
    {colour.bmp colour.jpg colour.png colour.ppm} uint8 {9 11 3}
    {alpha.bmp alpha.png} uint8 {9 11 4}
    {wide.png wide.pgm} uint16 {9 11}
    {mask.pbm} bool {9 11}
} {
    foreach name $names {
        pinion::imwrite $folder/files/$name [pinion::$type [pinion::randint 0 255 {*}$shape]]
    }
}

# A program's binary is sealed as a cache entry is. Its payload starts after eight bytes.
set program [opencl::createProgramWithSource [pinion::context] {
    kernel void put(global int *out, constant float4 *in, local char *tile, long n) {}
}]
$program build
set entry [$program info binaries]
set samples(cache) [list $entry [string range $entry 8 [string first \0 $entry]+8]]

foreach name {cache csv lists vexpr} {
    file mkdir $folder/$name
    set number 0
    foreach bytes $samples($name) {
        set channel [open $folder/$name/[incr number] wb]
        puts -nonewline $channel $bytes
        close $channel
    }
}
