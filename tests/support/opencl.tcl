# Sourced first by the tests of the opencl package. It sets the globals `platform`, `device`,
# `context` and `queue`, for the device that Pinion would choose, in a context of their own.

source [file join [file dirname [info script]] setup.tcl]

package require pinion
package require opencl

namespace eval ::support {
    namespace export build_kernels failure new_buffer run_opencl scoped

    variable prelude {
        package require pinion
        package require opencl
        set device [lindex [[pinion::context] info devices] 0]
        set platform [$device info platform]
        set context [opencl::createContext $device $platform]
        set queue [opencl::createCommandQueue $context $device]
    }
}
eval $::support::prelude

proc ::support::Offers {key word} {
    expr {![catch {$::device info $key} words] && $word in $words}
}

testConstraint pocl [string match Portable* [$platform info name]]
set is_mesa_22 [expr {
    [$platform info name] eq "rusticl" && [string match 22.* [$device info driver_version]]
}]
testConstraint images [$device info image_support]
testConstraint svm [::support::Offers svm_capabilities coarse_grain_buffer]
testConstraint outOfOrder [::support::Offers queue_properties out_of_order_exec_mode_enable]
testConstraint subDevices [expr {
    [::support::Offers partition_properties equally] && [$device info max_compute_units] >= 2
}]
testConstraint oclgrind [expr {[auto_execok oclgrind] ne ""}]

# Runs a script in a new process, after the same set-up, and gives its output.
proc ::support::run_opencl {script {environment {}}} {
    variable prelude
    run_tcl $prelude\n$script $environment
}

# Builds the source, and gives a dict of its kernels.
proc ::support::build_kernels {source {context ""}} {
    set program [opencl::createProgramWithSource [expr {$context eq "" ? $::context : $context}] \
        $source]
    $program build
    set kernels [opencl::createKernelsInProgram $program]
    $program close
    return $kernels
}

proc ::support::new_buffer {type values} {
    opencl::createBufferFromArray $::context rw $values -type $type
}

# The error code of a script that must fail.
proc ::support::failure {script} {
    if {[catch {uplevel 1 $script} result options] == 0} {
        error "no error from: $script"
    }
    dict get $options -errorcode
}

# Runs a script, and closes the handles that it leaves.
proc ::support::scoped {script} {
    set before [info commands ::cl-*]
    try {
        uplevel 1 $script
    } finally {
        foreach handle [info commands ::cl-*] {
            if {$handle ni $before} {
                $handle close
            }
        }
    }
}

namespace import -force ::support::*
