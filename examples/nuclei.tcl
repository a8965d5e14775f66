#!/usr/bin/env tclsh
# The nuclei in a stack of two stains, as a table in the file's own units, such as micrometres.
#
#   tclsh nuclei.tcl ?stack.ome.tif? ?output.csv?
#
# The first stain marks the nuclei, and the second is measured in them. Without a stack, this makes
# one up, as nuclei.ome.tif: six balls of 8 micrometres, of which two touch.

package require pinion
namespace import pinion::*

vproc make_up_stack {path} {
    extents = {24 100 140}
    z = 0.6 * grid(extents, 0)
    y = 0.3 * grid(extents, 1)
    x = 0.3 * grid(extents, 2)
    centres = {{6 7 7} {6.5 8 20} {7 9 34} {7.5 21 9} {8 22 24} {8 22 31.6}}
    dna = zeros(extents)
    protein = zeros(extents)
    for i = 0:5 {
        inside = hypot(z - centres[i, 0], hypot(y - centres[i, 1], x - centres[i, 2])) < 4
        dna[inside] = 900
        protein[inside] = 100 * (i + 1)
    }
    stains = with_channels(concat(dna, protein, 3))
    stack = uint16(100 + gaussian(stains, {0.5 1 1}) + 15 * randn(24, 100, 140, 2))
    imwrite(path, stack, axes="z y x c", spacing={0.6 0.3 0.3}, unit="um", channels="DNA protein")
}

lassign $argv input output
if {$input eq ""} {
    set input nuclei.ome.tif
    make_up_stack $input
}
if {$output eq ""} {
    set output nuclei.csv
}
set info [pinion::iminfo $input]
if {[dict get $info axes] ne {z y x c} || ![dict exists $info spacing] ||
    [llength [dict get $info spacing]] != 3 || ![dict exists $info unit]} {
    puts stderr "$input is not a stack of stains with a voxel size"
    exit 1
}

vexpr {
    stack = imread(input)
    voxel = info["spacing"]
    dna = gaussian(stack[:, :, :, 0], min(voxel) ./ voxel)
    mask = remove_small(fill_holes(dna > otsu(dna)), 50)

    # Nuclei that touch are cut apart at their waist.
    depth = distance(mask, voxel)
    seeds = label(h_maxima(depth, max(flat(depth)) / 5), connectivity=3)
    nuclei = watershed(-depth, seeds, mask=mask)

    m = measure(nuclei, stack[:, :, :, 1], spacing=voxel, extra="all")
    save(output, list("nucleus", m["label"], "z", m["centroid"][:, 0], "y", m["centroid"][:, 1],
        "x", m["centroid"][:, 2], "volume", m["area"], "surface", m["surface_area_crofton"],
        "length", m["feret_max"], "solidity", m["solidity"],
        "stain_mean", m["mean"], "stain_std", m["std"], "stain_median", m["median"]))
}
puts [format "%d nuclei, with a median diameter of %.1f %s" \
    [vexpr {size(m["label"])}] [vexpr {median(m["diameter"])}] [dict get $info unit]]
puts "Wrote $output"
