# For the tests of several devices, tiles and ranks, and for the scripts that those tests start.

source [file join [file dirname [info script]] process.tcl]
source [file join [file dirname [info script]] scripts.tcl]

package require pinion
namespace import pinion::*

# Made on the host, and alike in every process.
proc noise {rows columns {type float32}} {
    on_host {
        pinion::$type [vexpr {reshape(arange(rows * columns) * 7919 % 65521 % 256, rows, columns)}]
    }
}

# Whether two arrays have one type, one shape and the same bits. It builds no kernel.
proc identical {a b} {
    expr {[pinion::dtype $a] eq [pinion::dtype $b] && [pinion::shape $a] eq [pinion::shape $b] &&
          [pinion::tobytes $a] eq [pinion::tobytes $b]}
}

# These need halos of 8 and 2 rows.
vproc blur {slab} {gaussian(slab, 2)}
vproc thin {slab} {erode(slab, 5)}

vproc plus_one {slab} {slab + 1}

proc unchanged {slab} {
    return $slab
}

# "ok" and a script's result, or its error code without PINION and its message.
proc outcome {script} {
    if {[catch {uplevel 1 $script} result options] == 1} {
        return "[lsearch -all -inline -not [dict get $options -errorcode] PINION]: $result"
    }
    string trimright "ok $result"
}

# Hidden ones too, as partial files are.
proc files_in {folder} {
    set names [glob -nocomplain -tails -directory $folder * .*]
    lsort [lsearch -all -inline -not -regexp $names {^\.\.?$}]
}
