#pragma once

// Operations that give each sample from that sample alone. They are composed from array operations,
// so they fuse with what comes before and after them. All but `lookup` keep alpha.

#include <optional>

#include "array/bins/histogram.hpp"

namespace pinion {

/// Reverses the range of an integer type, so a signed sample becomes -1 less it. Reals are taken
/// from 1.
Array invert(const Array& image);

/// `top` where a sample is above `level`, and 0 elsewhere, in the image's type. `level` is
/// broadcast to the image, and `top` defaults to full scale.
Array threshold(const Array& image, const Array& level, std::optional<Scalar> top);

/// The table's entry for each sample, which must be an integer from 0 and within the table. A table
/// with columns has one for each channel of the image, or gives channels to an image without.
Array lookup(const Array& image, const Array& table);

/// The same, for samples that the caller has checked.
Array lookup_unchecked(const Array& image, const Array& table);

/// Maps `from` onto `to` along a straight line, and what lies beyond onto its ends. They default to
/// the range of the finite samples, and to 0 and the result's full scale. Without a `type`, the
/// result is real if the image's integers do not suit `to`.
Array rescale(const Array& image, std::optional<Interval> from, std::optional<Interval> to,
              std::optional<DType> type);

/// M * gain * (sample / M)^gamma, where M is full scale.
Array adjust_gamma(const Array& image, double gamma, double gain);

}  // namespace pinion
