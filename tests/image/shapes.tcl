# Shared by the tests of shapes, curves and motion.

source [project_file tests support numpy_oracle.tcl]
package require pinion
namespace import pinion::vexpr

numpy::load [project_file tests image shapes_oracle.py]

# These functions compose dozens of kernels, which a CPU builds slowly. So as the device, it runs
# them only in the long form.
proc on_host_and_quick_device {script} {
    set is_quick [expr {[device_is_gpu] || [testConstraint long]}]
    uplevel 1 [list on_host_and_device [list if "\$where eq {host} || $is_quick" $script]]
    pinion::configure -hostlimit [expr {1 << 62}]
}

# As numpy::let, but without building a kernel for the conversion.
proc let {name expression} {
    uplevel 1 [list on_host [list numpy::let $name $expression]]
}
