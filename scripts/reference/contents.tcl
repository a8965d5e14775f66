# What the reference holds: the functions, from `pinion::help`, by topic.

namespace eval ::reference {
    # The pages of docs/ that describe functions, each with its subject and its groups of the table.
    variable topics {
        functions {"Array functions" {
            "Creating arrays" "Inspecting arrays" "Rearranging arrays" "Operators and logic"
            "Mathematical functions" "Reductions"
        }}
        arrays           {"Types, lists and bytes" {"Types and copies" "Lists and bytes"}}
        loops            {"Your own functions" {"Your own functions"}}
        scan-and-sort    {"Scans and sorting" {"Running totals and counts" "Sorting and searching"}}
        linear-algebra   {"Linear algebra" {"Linear algebra" "Fourier transforms"}}
        signals {"Signals" {
            "Designing filters" "Filtering signals" "Spectra" "Peaks and trends"
        }}
        fitting          {"Fitting" {"Fitting a model"}}
        sparse           {"Sparse matrices" {"Sparse matrices" "Solving by iteration" "Matrix Market files"}}
        random           {"Random numbers" {"Random numbers"}}
        tables           {"Tables" {
            "Reading and writing tables" "Tables" "Covariance and cross products"
        }}
        files            {"Files" {"Files" "Image files"}}
        image-intensity  {"Intensity and colour" {"Image intensity" "Colour"}}
        image-filters    {"Linear filters" {"Linear image filters"}}
        image-morphology {"Morphology" {"Morphology and rank filters"}}
        image-features   {"Floods and features" {
            "Reconstruction and features" "Contours and Hough transforms"
        }}
        image-objects    {"Objects and distances" {"Objects and distances"}}
        image-geometry   {"Geometry" {"Image geometry"}}
        image-motion     {"Motion" {"Motion"}}
        image-bits       {"Packed masks" {"Packed binary images"}}
        tk               {"Looking at arrays" {"Colour maps"}}
    }
}

# The titles of the table's groups, each with a list of its functions. A function is a dict of its
# name, its call in vexpr, its command and its help. An operator has no call.
proc ::reference::groups {} {
    set groups {}
    foreach line [split [pinion::help] \n] {
        if {[regexp {^\s+([^(]+)\(} $line -> name]} {
            lassign [lmap part [split [pinion::help $name] \n] {string trim $part}] call command help
            if {![string is wordchar $name]} {
                set call ""
            }
            dict lappend groups $title [dict create name $name call $call command $command help $help]
        } elseif {$line ne ""} {
            set title $line
        }
    }
    return $groups
}

# The pages of `topics`, each with a dict of its subject and its groups.
proc ::reference::topics {} {
    variable topics
    set unplaced [groups]
    set result [dict map {page topic} $topics {
        lassign $topic subject titles
        set groups {}
        foreach title $titles {
            dict set groups $title [dict get $unplaced $title]
            dict unset unplaced $title
        }
        dict create subject $subject groups $groups
    }]
    if {[dict size $unplaced] > 0} {
        error "scripts/reference/contents.tcl has no page for [dict keys $unplaced]"
    }
    return $result
}
