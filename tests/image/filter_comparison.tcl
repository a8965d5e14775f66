# Compares a linear filter on a device with the same on the host, for the tests of its kernels.

source [project_file tests support language.tcl]

# Integers overflow 8 bits, so that many of those samples are at either end of their range.
proc noise {type shape} {
    set scale [expr {[string match float* $type] ? 1 : 400}]
    on_host {
        vexpr {saturate(scale * (rand(shape) - 0.3), type)}
    }
}

# Gives the cases in which the two differ by more than `tolerance`, or with none, in any bit. The
# program reads `a`, which is noise of each type and shape; `w`, which is noise of the shape
# `window`; and `border`, which changes from case to case.
proc differences {program types shapes {window 1} {tolerance 0}} {
    pinion::seed 1
    set w [noise float64 $window]
    set found {}
    foreach type $types {
        foreach shape $shapes {
            set samples [noise $type $shape]
            set border [lindex {nearest reflect mirror wrap constant} [expr {[incr ::turn] % 5}]]
            set results {}
            on_host_and_device {
                set a [expr {$where eq "host" ? $samples : [pinion::to_device $samples]}]
                lappend results [pinion::to_host [vexpr $program]]
            }
            if {![same_samples {*}$results $tolerance]} {
                lappend found [list $type $shape $border]
            }
        }
    }
    return $found
}

proc same_samples {a b tolerance} {
    if {[pinion::shape $a] ne [pinion::shape $b]} {
        return 0
    }
    if {$tolerance == 0} {
        return [string equal [pinion::tobytes $a] [pinion::tobytes $b]]
    }
    close_to $tolerance [pinion::tolist [pinion::flat $a]] [pinion::tolist [pinion::flat $b]]
}
