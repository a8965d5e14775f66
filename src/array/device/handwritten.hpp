#pragma once

// What the code that launches hand-written kernels shares.

#include "array/core/array.hpp"

namespace pinion {

/// A word with `value` in each of its bits.
inline cl_uint in_every_bit(bool value) {
    return value ? ~0U : 0U;
}

/// The size of a work-group that shares a tile: on a CPU, one work-item does best alone.
std::int64_t tile_group_size(const Device& device);

Range group_range(std::int64_t groups, std::int64_t group_size);

/// An OpenCL type of the size of `type`, for kernels that only move elements.
std::string_view bits_name(DType type);

/// Sets every element of a new array to zero, without a kernel to build.
void clear_on_device(const Array& array, Device& device);

/// Whether kernels may hold inline PTX, and count on the warps and memory model of NVIDIA's GPUs.
bool runs_ptx(const Device& device);

/// Whether that PTX may use the instructions of compute capability 9.
bool runs_hopper_ptx(const Device& device);

bool is_pocl(const Device& device);

}  // namespace pinion
