# Writes DICOM without a library, for the fuzzer and the benchmarks.

# The bytes of an axial slice of `side` by `side` zeros, at the height `z`. Each of the `changes` is
# a group, an element, a type and a value.
proc dicom_slice {series z side {changes {}}} {
    set elements [list \
        0x02 0x10 UI 1.2.840.10008.1.2.1 \
        0x20 0x0e UI 1.2.$series \
        0x20 0x32 DS 0\\0\\$z \
        0x20 0x37 DS {1\0\0\0\1\0} \
        0x28 0x04 CS MONOCHROME2 \
        0x7fe0 0x10 OW [binary format x[expr {2 * $side * $side}]]]
    foreach {element number} [list 0x10 $side 0x11 $side 0x100 16 0x101 16 0x102 15 0x103 0] {
        lappend elements 0x28 $element US [binary format s $number]
    }
    foreach {group element type value} [concat $elements $changes] {
        if {[string length $value] % 2 != 0} {
            append value [expr {$type eq "UI" ? "\0" : " "}]
        }
        set form [expr {$type eq "OW" ? "ssa2x2ia*" : "ssa2sa*"}]
        set encoded([expr {$group << 16 | $element}]) \
            [binary format $form $group $element $type [string length $value] $value]
    }
    set tags [lsort -integer [array names encoded]]
    binary format x128a4a* DICM [join [lmap tag $tags {set encoded($tag)}] ""]
}
