# What the tests of intensity, colour and geometry share.

package require pinion
namespace import pinion::vexpr

# Within `on_host_and_device`: `all` on the host and on a GPU, and `few` on a CPU device, which
# builds kernels slowly.
proc cases {all {few {}}} {
    expr {$::where eq "device" && ![device_is_gpu] ? $few : $all}
}

# A test for each name, `vexpr` program and end of an error code in `rows`.
proc refusals {prefix rows} {
    foreach {name call code} $rows {
        test $prefix-$name "$call is refused" -body [list vexpr $call] \
            -returnCodes error -errorCode [list PINION {*}$code] -match glob -result *
    }
}
