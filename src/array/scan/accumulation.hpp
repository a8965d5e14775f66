#pragma once

// How totals are accumulated, on the host and in kernels.

#include <complex>

#include "array/core/array.hpp"

namespace pinion {

enum class Accumulation : std::uint8_t { sum, product, minimum, maximum };

constexpr bool is_extreme(Accumulation accumulation) {
    return accumulation == Accumulation::minimum || accumulation == Accumulation::maximum;
}

/// The type in which a device accumulates elements of `type`. Its kernels take none narrower than
/// 32 bits.
constexpr DType running_type(Accumulation accumulation, DType type) {
    if (!is_extreme(accumulation)) {
        return total_type(type);
    }
    return size_of(type) < size_of(DType::int32) ? DType::int32 : type;
}

/// The type in which the host adds up elements of type T. Integers wrap, whatever their sign.
template <class T>
using HostTotal =
    std::conditional_t<is_exact(dtype_of<T>()), std::uint64_t,
                       std::conditional_t<is_complex(dtype_of<T>()), std::complex<double>, double>>;

/// combine.cl, for totals of `type`.
Defines combine_defines(Accumulation accumulation, DType type);

/// That, and group_scan.cl.
Defines group_scan_defines(Accumulation accumulation, DType type, std::int64_t group_size);

}  // namespace pinion
