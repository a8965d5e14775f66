#pragma once

// Convolution of real or complex signals, which are zero beyond their ends. A result has the
// precision of the first operand; of two integer arrays, it is float64. NaN and infinities reach
// only the results that they are terms of.

#include <optional>

#include "array/core/array.hpp"

namespace pinion::signals {

/// Which results to give: wherever the operands overlap; the middle ones, as many as the first
/// operand has; or wherever one lies within the other.
enum class Overlap : std::uint8_t { full, same, valid };

enum class Method : std::uint8_t { automatic, direct, fft };

/// A vector `b` lies along the one axis: by default 0, or the length of a transposed vector.
/// Otherwise the ranks are equal, the default is every axis, and the operands broadcast along the
/// rest.
Array convolve(const Array& a, const Array& b, Overlap overlap, const std::optional<Axes>& axes,
               Method method);

/// The same, with `b` reversed and conjugated.
Array correlate(const Array& a, const Array& b, Overlap overlap, const std::optional<Axes>& axes,
                Method method);

/// How far `a` is ahead of `b` at each result of `correlate`.
Array correlation_lags(std::int64_t a_length, std::int64_t b_length, Overlap overlap);

/// `count` results of the full convolution of inexact samples with a vector, from `first` on.
Array convolve_along(const Array& samples, const Array& taps, std::size_t axis, std::int64_t first,
                     std::int64_t count);

}  // namespace pinion::signals
