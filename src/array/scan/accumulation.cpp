#include "array/scan/accumulation.hpp"

#include "array/device/handwritten.hpp"
#include "array/scan/combine.cl.hpp"
#include "array/scan/group_scan.cl.hpp"

namespace pinion {

namespace {

/// In OpenCL C, the value that leaves any other as the extreme.
std::string farthest_value(Accumulation accumulation, DType type) {
    const bool is_maximum = accumulation == Accumulation::maximum;
    if (!is_exact(type)) {
        return is_maximum ? "-INFINITY" : "INFINITY";
    }
    if (!is_signed(type)) {
        return is_maximum ? "0" : "ULONG_MAX";
    }
    return std::string(type == DType::int64 ? "LONG" : "INT") + (is_maximum ? "_MIN" : "_MAX");
}

}  // namespace

Defines combine_defines(Accumulation accumulation, DType type) {
    Defines defines;
    if (is_extreme(accumulation)) {
        defines.add("BEATS", accumulation == Accumulation::maximum ? ">" : "<")
            .add("FARTHEST", farthest_value(accumulation, type))
            .add("HAS_NAN", is_exact(type) ? 0 : 1);
    }
    const bool wraps = is_exact(type) && !is_extreme(accumulation);
    defines.add("T", wraps ? bits_name(type) : opencl_name(type))
        .add("IS_PRODUCT", accumulation == Accumulation::product ? 1 : 0)
        .add("IS_COMPLEX", is_complex(type) ? 1 : 0)
        .add(combine_cl);
    return defines;
}

Defines group_scan_defines(Accumulation accumulation, DType type, std::int64_t group_size) {
    Defines defines = combine_defines(accumulation, type);
    defines.add("GROUP", group_size).add(group_scan_cl);
    return defines;
}

}  // namespace pinion
