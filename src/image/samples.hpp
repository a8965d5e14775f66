#pragma once

// The type of a result's samples, and rounding to it. sample_lanes.cl is the same for kernels.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// The type that the caller asked for, or else the image's own. Complex types are refused.
DType result_type_for(const Array& image, std::optional<DType> type);

/// The real type that holds the samples of both the image and the result.
DType computing_type(const Array& image, DType result);

/// As `saturate`, but `bool` too is rounded to, so that 0.25 is false.
Array round_to(const Array& values, DType type);

/// What a kernel stores for a result of `type`: for `bool`, reals, which `round_to` then takes.
constexpr DType stored_type(DType type, DType real) {
    return type == DType::boolean ? real : type;
}

/// sample_lanes.cl, for vectors of `width` lanes.
Defines sample_defines(DType in, DType real, DType out, std::size_t width);

/// The samples in the opposite order, exactly, so that the least becomes the greatest.
Array upturned(const Array& samples);

}  // namespace pinion
