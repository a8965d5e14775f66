#pragma once

// What the scanning and ordering algorithms share.

#include <complex>

#include "array/array.hpp"

namespace pinion {

enum class Accumulation : std::uint8_t { sum, product };

/// A dense array as seen from one axis: outer x inner lines of `length` elements, `inner` apart.
struct Lines {
    std::int64_t outer = 1;
    std::int64_t length = 1;
    std::int64_t inner = 1;

    static Lines along(const Shape& shape, std::size_t axis);

    std::int64_t size() const { return outer * length * inner; }
};

/// The number of pieces of up to `piece` elements that cover `count`.
constexpr std::int64_t pieces(std::int64_t count, std::int64_t piece) {
    return (count + piece - 1) / piece;
}

/// The type in which the host adds up elements of type T. Integers wrap, whatever their sign.
template <class T>
using HostTotal =
    std::conditional_t<is_exact(dtype_of<T>()), std::uint64_t,
                       std::conditional_t<is_complex(dtype_of<T>()), std::complex<double>, double>>;

/// A vector, or a single row or column, as a vector. `what` names anything else in the error.
Array as_vector(const Array& array, std::string_view what);

/// The elements of a vector at `indices`, which the caller has checked. This fuses.
Array elements_at(const Array& vector, const Array& indices);

/// The size of a work-group that shares a tile: on a CPU, one work-item does best alone.
std::int64_t tile_group_size(const Device& device);

Range group_range(std::int64_t groups, std::int64_t group_size);

/// An OpenCL type of the size of `type`, for kernels that only move elements.
std::string_view bits_name(DType type);

/// combine.cl, for totals of `type`.
Defines combine_defines(Accumulation accumulation, DType type);

/// That, and group_scan.cl.
Defines group_scan_defines(Accumulation accumulation, DType type, std::int64_t group_size);

/// Whether kernels may hold inline PTX, and count on the warps and memory model of NVIDIA's GPUs.
bool runs_ptx(const Device& device);

/// Sets every element of a new array to zero, without a kernel to build.
void clear_on_device(const Array& array, Device& device);

}  // namespace pinion
