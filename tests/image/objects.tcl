# Shared by the tests of objects and distances.

source [project_file tests support numpy_oracle.tcl]
package require pinion
namespace import pinion::vexpr

numpy::load [project_file tests image objects_oracle.py]

# As numpy::let, but without building a kernel for the conversion.
proc let {name expression} {
    uplevel 1 [list on_host [list numpy::let $name $expression]]
}

proc real_types_on {where {few {}}} {
    lsearch -all -inline -not [types_on $where $few] complex*
}
