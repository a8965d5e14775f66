# Runs in a child with the audit: a mixture of operations, each of which leaves nothing behind.
# Sizes and values vary, but the kernels that they need are few.

source [file join [file dirname [info script]] .. support process.tcl]

package require pinion
package require opencl
package require TclOpenCL
namespace path pinion

set context [context]
set device [$context info devices]
set queue [opencl::createCommandQueue $context $device]
set program [opencl::createProgramWithSource $context {
    kernel void scale(global int *x, int factor) {x[get_global_id(0)] *= factor;}
}]
$program build
set scale [opencl::createKernel $program scale]
set buffer [opencl::createBufferFromArray $context rw {1 2 3 4} -type int -hostptr alloc]
set platform [TclOpenCL::platforms 0]

kernel add {global const float *x, global float *y} {
    y[get_global_id(0)] += x[get_global_id(0)];
}
vproc twice {x} {x + x}

set small [float32 {1 2 3 4}]
set picture [uint8 [reshape [arange 64] 8 8]]
set large [to_device [frombytes [string repeat \0 65536] float32 16384]]
set target [to_device $large]

# Each is the body of a procedure, in which `n` is a number from 1 to 1000.
set operations {
    {vexpr {k = 0; for i = 1:5 {k += i * n}}}
    {vexpr "small * $n + [expr {rand()}]"}
    {vexpr {sum(arange(n))}}
    {vexpr {copy = small; copy[1] = n}}
    {llength [uint8 [lrepeat [expr {$n % 50 + 2}] 7]]}
    {string length [vexpr {small > n}]}
    {sort [list $n 3 1 2]}
    {vexpr {{{1 2} {3 5}} \ list(n, 1.0)}}
    {fft [lrepeat [expr {$n % 30 + 1}] 1]}
    {label [vexpr {erode(picture, 3) > n % 64}]}
    {frombytes [tobytes $picture] uint16 32}
    {catch {vexpr {small[n + 4]}}}
    {catch {vexpr "small + + ) $n"}}
    {vproc spare {x} "x + $n"; spare 1}

    {set ::kept [twice $large]}
    {vexpr {target += large}}
    {vexpr {target[n] = 0; target[n]}}
    {vexpr {sum(large)}}
    {to_host [to_device [frombytes [string repeat abcd $n] float32 $n]]}
    {add $large target}
    {catch {add $large small -local 3}}

    {[opencl::createBuffer $context rw int $n] close}
    {rename [opencl::createBufferFromArray $context r $large] {}}
    {$queue enqueueWriteBuffer $buffer [list $n 2 3 4] -blocking 0}
    {$queue enqueueKernel $scale 4 $buffer 1}
    {$queue enqueueReadBuffer $buffer}
    {set read [$queue enqueueReadBuffer $buffer -event 1]; opencl::await $read; $read close}
    {[$queue enqueueMapBuffer $buffer r] close}
    {[opencl::createKernel $program scale] close}
    {[opencl::createUserEvent $context] close}
    {[opencl::createSampler $context] close}
    {set own [opencl::createCommandQueue $context $device]; $own enqueueMarker; $own close}
    {catch {$queue enqueueReadBuffer $buffer -offset [expr {$n + 4}]}}
    {[oo::copy $platform] destroy}
}

set count 0
foreach body $operations {
    proc operation[incr count] {n} "[list global small picture large target context device queue \
        program scale buffer platform]\n$body"
}
expr {srand(1)}

proc operate {total} {
    for {set done 0} {$done < $total} {incr done} {
        operation[expr {1 + int(rand() * $::count)}] [expr {1 + int(rand() * 1000)}]
    }
}

# What is in use once all work has ended. The pools are emptied, since their own limit bounds them.
proc usage {} {
    $::queue finish
    sync
    update
    stats
    configure -poollimit 0
    configure -poollimit -1
    dict create resident [process_bytes VmRSS] heap [audit::heap] \
        device [dict get [stats] bytes_live] builds [dict get [stats] builds] \
        references [llength [audit::held]] commands [llength [info commands ::*]]
}
