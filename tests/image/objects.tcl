# Shared by the tests of objects and distances.

source [project_file tests support numpy_oracle.tcl]
package require pinion
namespace import pinion::vexpr

numpy::load [project_file tests image objects_oracle.py]

proc with_host_limit {limit script} {
    set saved [pinion::configure -hostlimit]
    pinion::configure -hostlimit $limit
    try {
        uplevel 1 $script
    } finally {
        pinion::configure -hostlimit $saved
    }
}

# As numpy::let, but without building a kernel for the conversion.
proc let {name expression} {
    uplevel 1 [list with_host_limit [expr {1 << 62}] [list numpy::let $name $expression]]
}

proc real_types_on {where {few {}}} {
    lsearch -all -inline -not [types_on $where $few] complex*
}

# A test for each name, `vexpr` program and error code.
proc test_refusals {prefix cases} {
    foreach {name program code} $cases {
        test $prefix-$name {bad input is refused} -body [list vexpr $program] \
            -returnCodes error -errorCode [list PINION {*}$code] -match glob -result *
    }
}
