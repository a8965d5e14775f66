# The volume of bone in a CT scan, from a folder of DICOM files.
#
#     bone_volume.tcl folder ?output.nii.gz? ?series?

package require pinion
namespace import pinion::vexpr

if {$argc < 1 || $argc > 3} {
    puts stderr "usage: bone_volume.tcl folder ?output.nii.gz? ?series?"
    exit 2
}
lassign $argv folder output series

# A folder may hold a scout and reports too. Unless told otherwise, take the longest CT series.
if {$series eq ""} {
    set index 0
    set longest 0
    foreach entry [pinion::list_series $folder] {
        set length [llength [dict get $entry files]]
        if {[dict get $entry modality] eq "CT" && $length > $longest} {
            lassign [list $index $length] series longest
        }
        incr index
    }
    if {$series eq ""} {
        puts stderr "$folder has no CT series"
        exit 1
    }
}

set info [pinion::iminfo $folder -series $series]
if {[join [dict get $info axes]] ne "z y x" || ![dict exists $info spacing]
        || [pinion::size [dict get $info spacing]] != 3} {
    puts stderr "series $series is not one volume with a known voxel size"
    exit 1
}

vexpr {
    ct = imread(folder, series=series)                  # in Hounsfield units
    voxel = prod(info["spacing"])                       # in cubic millimetres

    # Noise crosses the threshold too, but only in specks of a few cubic millimetres.
    bone = remove_small(ct > 300, int(ceil(20 / voxel)))
    volume = sum(flat(bone)) * voxel
}
puts "Scan: [join [dict get $info shape] { x }] voxels of [join [dict get $info spacing] { x }] mm"
puts [format "Bone: %.0f mm\u00b3" $volume]

if {$output ne ""} {
    pinion::imwrite $output $bone -info $info
    puts "Wrote $output"
}
