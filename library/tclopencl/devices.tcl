# Platforms, devices, contexts and queues.

namespace eval ::TclOpenCL {
    # The handles of the platforms, and of each one's devices. They are looked up once and never
    # closed, so that two objects for one device have the same `id`.
    variable Roots {}
}

# The arguments are a command that gives a count, or with a number from 1 a handle.
proc ::TclOpenCL::RootHandles {args} {
    variable Roots
    set handles {}
    for {set n 1} {$n <= [{*}$args]} {incr n} {
        set key [list {*}$args $n]
        # A script may have closed it, by way of `ptr`.
        if {![dict exists $Roots $key] || [namespace which ::[dict get $Roots $key]] eq ""} {
            dict set Roots $key [{*}$key]
            Retain [dict get $Roots $key]
        }
        lappend handles [dict get $Roots $key]
    }
    return $handles
}

proc ::TclOpenCL::DevicesOfType {platform word} {
    set type [tcl::prefix match -exact -message "device type" \
        -error {-errorcode {PINION VALUE CHOICE}} \
        {all default cpu gpu accelerator custom} [string tolower $word]]
    set all [RootHandles opencl::getDeviceID $platform all]
    if {$type eq "all"} {
        return $all
    }
    if {$type ne "default"} {
        return [lmap device $all {
            expr {$type in [$device info type] ? $device : [continue]}
        }]
    }
    # A device's type need not say that it is the default.
    set names [lmap device $all {$device info name}]
    lmap device [RootHandles opencl::getDeviceID $platform default] {
        lindex $all [lsearch -exact $names [$device info name]]
    }
}

# A list of new objects for the handles; or with an index, one object or nothing.
proc ::TclOpenCL::Wrap {constructor handles index} {
    if {$index eq ""} {
        return [lmap handle $handles {{*}$constructor $handle}]
    }
    lindex [Wrap $constructor [lrange $handles $index $index] ""] 0
}

proc ::TclOpenCL::platforms {{index ""}} {
    Wrap {::TclOpenCL::Platform new} [RootHandles opencl::getPlatformID] $index
}

# What platforms and devices both tell about themselves.
oo::class create ::TclOpenCL::Described {
    superclass ::TclOpenCL::Resource
    variable Handle

    constructor {handle} {
        next
        set Handle [my Hold $handle]
    }

    method id {} {my ptr}
    method name {} {$Handle info name}
    method vendor {} {$Handle info vendor}
    method profile {} {$Handle info profile}
    method version {} {$Handle info version}
    method extensions {} {$Handle info extensions}
}

oo::class create ::TclOpenCL::Platform {
    superclass ::TclOpenCL::Described
    variable Handle

    method devices {{type all} {index ""}} {
        Wrap [list ::TclOpenCL::Device new [self]] [DevicesOfType $Handle $type] $index
    }
}

oo::class create ::TclOpenCL::Device {
    superclass ::TclOpenCL::Described
    variable Handle Platform

    constructor {platform handle} {
        next $handle
        set Platform $platform
    }

    method platform {} {return $Platform}
    method available {} {$Handle info available}
    method globalMemSize {} {$Handle info global_mem_size}
}

oo::class create ::TclOpenCL::Context {
    superclass ::TclOpenCL::Resource
    variable Handle Platform Devices

    constructor {platform deviceList} {
        next
        set devices [lmap device $deviceList {HandleOf Device $device}]
        set Handle [my Hold [opencl::createContext $devices [HandleOf Platform $platform]]]
        set Platform $platform
        set Devices $deviceList
    }

    method platform {} {return $Platform}
    method devices {} {return $Devices}
}

oo::class create ::TclOpenCL::CommandQueue {
    superclass ::TclOpenCL::Resource
    variable Handle Context Device

    constructor {context device args} {
        next
        set options [Options {-outOfOrder 0 -onDevice 0 -default 0 -size {}} $args]
        set target [HandleOf Device $device]
        if {[Flag $options -onDevice] || [Flag $options -default] ||
            [dict get $options -size] ne ""} {
            throw {PINION DEVICE FEATURE} "-onDevice, -default and -size need a queue on the\
                device, which is not supported on [$target info name]"
        }
        set Handle [my Hold [opencl::createCommandQueue [HandleOf Context $context] $target \
            -outoforder [Flag $options -outOfOrder]]]
        set Context $context
        set Device $device
    }

    method context {} {return $Context}
    method device {} {return $Device}
}
