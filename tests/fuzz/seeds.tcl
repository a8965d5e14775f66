# Usage: tclsh seeds.tcl folder
#
# Writes a small file of each kind that Pinion can write, for the fuzzer to start from.

package require pinion

lassign $argv folder
foreach {names type shape} {
    {grey.bmp grey.jpg grey.png grey.pgm} uint8 {9 11}
    {colour.bmp colour.jpg colour.png colour.ppm} uint8 {9 11 3}
    {alpha.bmp alpha.png} uint8 {9 11 4}
    {wide.png wide.pgm} uint16 {9 11}
    {mask.pbm} bool {9 11}
} {
    foreach name $names {
        pinion::imwrite [file join $folder $name] [pinion::$type [pinion::randint 0 255 {*}$shape]]
    }
}
