#include "array/scan/accumulation.hpp"

#include "array/device/handwritten.hpp"
#include "array/scan/combine.cl.hpp"
#include "array/scan/group_scan.cl.hpp"

namespace pinion {

Defines combine_defines(Accumulation accumulation, DType type) {
    Defines defines;
    defines.add("T", is_exact(type) ? bits_name(type) : opencl_name(type))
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
