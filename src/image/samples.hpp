#pragma once

// The type of a result's samples, and rounding to it. sample_lanes.cl is the same for kernels.

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// The type that the caller asked for, or else the image's own. Complex types are refused.
DType result_type_for(const Array& image, std::optional<DType> type);

/// The usual type of a value between samples. Integers of 8 or 16 bits are the levels of a picture,
/// and stay so. Wider ones are counts or a list's numbers, whose fractions matter.
constexpr DType blended_type(DType type) {
    return size_of(type) > 2 ? inexact_type(type) : type;
}

/// The usual type of a mean of samples: the same, except that a mask's mean is no mask.
constexpr DType averaged_type(DType type) {
    return type == DType::boolean ? DType::float32 : blended_type(type);
}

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

/// A power of 2 that takes numbers of about `size` to where `real` holds their squares. It is 1 for
/// ordinary sizes.
double factor_for_squares(double size, DType real);

/// The samples in the opposite order, exactly, so that the least becomes the greatest.
Array upturned(const Array& samples);

}  // namespace pinion
