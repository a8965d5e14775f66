#pragma once

// Fourier transforms of real signals, whose spectra need no negative frequencies.

#include "array/core/array.hpp"

namespace pinion::signals {

/// The bins from 0 to half the length, which is at least 1.
Array real_transform(const Array& samples, std::size_t axis);

/// `length` times the real signal of that length with those bins. Missing ones are 0.
Array inverse_real_transform(const Array& bins, std::size_t axis, std::int64_t length);

/// The complex signal with this real part, and no negative frequencies.
Array analytic_signal(const Array& samples, std::size_t axis);

/// The bins of a real signal of `length` samples, with those doubled that also stand for a negative
/// frequency.
Array with_mirror_images(const Array& bins, std::size_t axis, std::int64_t length);

/// Which multiple of the lowest frequency each bin of a full transform has.
Array bin_numbers(std::int64_t length);

}  // namespace pinion::signals
