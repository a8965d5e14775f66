#!/usr/bin/env tclsh
# Adds, subtracts and multiplies two matrices, with half of the rows on each of two devices.
#
#   tclsh two_devices.tcl ?size?

package require pinion
package require opencl

# Two devices, of any platforms; or if there is only one, two halves of it.
proc two_devices {} {
    set devices {}
    for {set p 1} {$p <= [opencl::getPlatformID]} {incr p} {
        set platform [opencl::getPlatformID $p]
        for {set d 1} {$d <= [opencl::getDeviceID $platform all]} {incr d} {
            lappend devices [opencl::getDeviceID $platform all $d]
        }
    }
    if {[llength $devices] == 1} {
        set whole [lindex $devices 0]
        set half [expr {[$whole info max_compute_units] / 2}]
        if {$half > 0 && "equally" in [$whole info partition_properties]} {
            set devices [opencl::createSubDevices $whole equally $half]
        }
    }
    if {[llength $devices] < 2} {
        puts stderr "this needs two devices, or one that can be divided"
        exit 1
    }
    lrange $devices 0 1
}

# Each kernel gives the rows of the result that start at `first`.
set source {
    #define ROW (first + get_global_id(1))
    #define COLUMN get_global_id(0)
    #define N get_global_size(0)
    #define OUT out[get_global_id(1) * N + COLUMN]

    kernel void add(global float *out, global const float *a, global const float *b, int first) {
        OUT = a[ROW * N + COLUMN] + b[ROW * N + COLUMN];
    }

    kernel void subtract(global float *out, global const float *a, global const float *b,
                         int first) {
        OUT = a[ROW * N + COLUMN] - b[ROW * N + COLUMN];
    }

    kernel void multiply(global float *out, global const float *a, global const float *b,
                         int first) {
        float sum = 0;
        for (size_t k = 0; k < N; ++k) {
            sum += a[ROW * N + k] * b[k * N + COLUMN];
        }
        OUT = sum;
    }
}

# A context cannot span platforms, so each device has its own, with a copy of both matrices.
proc new_worker {device source a b first rows} {
    puts "rows $first to [expr {$first + $rows - 1}] on [$device info name]"
    set context [opencl::createContext $device [$device info platform]]
    set program [opencl::createProgramWithSource $context $source]
    $program build
    set size [pinion::cols $a]
    dict create first $first extent [list $size $rows] \
        queue [opencl::createCommandQueue $context $device] \
        kernels [opencl::createKernelsInProgram $program] \
        a [opencl::createBufferFromArray $context r $a -type float] \
        b [opencl::createBufferFromArray $context r $b -type float] \
        out [opencl::createBuffer $context w float [expr {$size * $rows}]]
}

# Starts every worker before it waits for any, and gives the elements of the whole result.
proc compute {workers operation} {
    set reads [lmap worker $workers {
        dict with worker {}
        $queue enqueueKernel [dict get $kernels $operation] $extent $out $a $b $first
        $queue enqueueReadBuffer $out -event 1
    }]
    set parts [lmap read $reads {$read result}]
    foreach read $reads {
        $read close
    }
    pinion::vstack {*}$parts
}

set n [expr {$argc > 0 ? [lindex $argv 0] : 512}]

# Small integers keep the results exact.
pinion::vexpr {
    a = reshape(arange(n * n) % 7, n, n)
    b = reshape(arange(n * n) % 11, n, n)
}
lassign [two_devices] one other
set half [expr {$n / 2}]
set workers [list [new_worker $one $source $a $b 0 $half] \
    [new_worker $other $source $a $b $half [expr {$n - $half}]]]

foreach {operation formula} {add {a + b} subtract {a - b} multiply {a * b}} {
    set result [pinion::reshape [compute $workers $operation] $n $n]
    set expected [pinion::vexpr $formula]
    puts [format "%s: total %.0f, %d elements differ from Pinion's" $operation \
        [pinion::vexpr {sum(flat(float64(result)))}] \
        [pinion::vexpr {count(flat(result != expected))}]]
}
