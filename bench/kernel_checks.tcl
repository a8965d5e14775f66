# Times kernels of `pinion::kernel` with their indices checked, and with -unchecked 1.
#
#     tclsh bench/kernel_checks.tcl ?side?
#
# The arrays have `side` squared elements; the products use a quarter of `side`.

package require pinion
namespace import pinion::vexpr

set device [pinion::device]
set side [expr {$argc > 0 ? [lindex $argv 0] : [dict get $device type] eq "gpu" ? 8192 : 1024}]
set order [expr {$side / 4}]

vexpr {
    x = rand(side * side, type="float32")
    y = x + 1
    places = int32(x * (side * side - 1))
    levels = uint8(x * 255)
    counts = zeros(256, type="int32")
    few = float32(zeros(256))
}

# Each has a name, parameters, a body, and the arguments of a call.
set kernels {
    saxpy {float a, global const float *x, global float *y} {
        const size_t i = get_global_id(0);
        y[i] += a * x[i];
    } {0.5 $x y}

    "saxpy of 256" {float a, global const float *x, global float *y} {
        const size_t i = get_global_id(0);
        y[i] += a * x[i];
    } {0.5 $x few}

    stencil {int n, global const float *x, global float *y} {
        const int i = get_global_id(0), j = get_global_id(1);
        y[j * n + i] = x[j * n + max(i - 1, 0)] + x[j * n + min(i + 1, n - 1)]
                     + x[max(j - 1, 0) * n + i] + x[min(j + 1, n - 1) * n + i] - 4 * x[j * n + i];
    } {$side $x y -global [list $side $side]}

    gather {global const int *places, global const float *x, global float *y} {
        const size_t i = get_global_id(0);
        y[i] = x[places[i]];
    } {$places $x y}

    "gather of 256" {global const int *places, global const float *x, global float *y} {
        const size_t i = get_global_id(0);
        y[i] = x[places[i]];
    } {$places $x few}

    histogram {global const uchar *levels, global int *counts} {
        atomic_inc(&counts[levels[get_global_id(0)]]);
    } {$levels counts -global [expr {$side * $side}]}

    product {int n, global const float *a, global const float *b, global float *c} {
        const int i = get_global_id(0), j = get_global_id(1);
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum = fma(a[j * n + k], b[k * n + i], sum);
        }
        c[j * n + i] = sum;
    } {$order $x $x y -global [list $order $order]}

    "tiled product" {int n, global const float *a, global const float *b, global float *c} {
        local float left[16][16], right[16][16];
        const int u = get_local_id(0), v = get_local_id(1);
        const int i = get_global_id(0), j = get_global_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += 16) {
            left[v][u] = a[j * n + start + u];
            right[v][u] = b[(start + v) * n + i];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < 16; k++) {
                sum = fma(left[v][k], right[k][u], sum);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        c[j * n + i] = sum;
    } {$order $x $x y -global [list $order $order] -local {16 16}}
}

# The median of five rounds, in microseconds a call.
proc time_of {call} {
    set calls 10
    set rounds [lmap round {warm 1 2 3 4 5} {
        set start [clock microseconds]
        uplevel #0 [list time $call $calls]
        pinion::sync
        expr {([clock microseconds] - $start) / double($calls)}
    }]
    lindex [lsort -real [lrange $rounds 1 end]] 2
}

puts "[dict get $device name], side $side; microseconds a call"
puts [format "%-16s %12s %12s %6s" kernel unchecked checked ratio]
foreach {name parameters body arguments} $kernels {
    lassign [lmap unchecked {1 0} {
        pinion::kernel timed $parameters $body -unchecked $unchecked
        time_of "timed $arguments"
    }] plain checked
    puts [format "%-16s %12.1f %12.1f %6.2f" $name $plain $checked [expr {$checked / $plain}]]
}
