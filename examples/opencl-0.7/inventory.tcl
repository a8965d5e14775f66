#!/usr/bin/env tclsh
# Lists every platform and its devices. Both count from 1.

package require vectcl
package require opencl

for {set p 1} {$p <= [opencl::getPlatformID]} {incr p} {
    set platform [opencl::getPlatformID $p]
    puts "Platform $p: [$platform info name], [$platform info version]"

    for {set d 1} {$d <= [opencl::getDeviceID $platform all]} {incr d} {
        set device [opencl::getDeviceID $platform all $d]
        puts "  Device $d: [$device info name]"
        # `avaiable` is how 0.7 spells it.
        foreach key {device_version driver_version device_type avaiable} {
            puts [format "    %-15s %s" $key [$device info $key]]
        }
        $device close
    }
    $platform close
}
