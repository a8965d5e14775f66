# What the tests of intensity, colour and geometry share.

package require pinion
namespace import pinion::vexpr

# Within `on_host_and_device`: `all` on the host and on a GPU, and `few` on a CPU device, which
# builds kernels slowly.
proc cases {all {few {}}} {
    expr {$::where eq "device" && ![device_is_gpu] ? $few : $all}
}
