#pragma once

// Morphology on samples and weights from 0 to 1, joined by a fuzzy conjunction.

#include "image/border.hpp"

namespace pinion {

enum class FuzzyFamily : std::uint8_t {
    standard,
    algebraic,
    bounded,
    drastic,
    geometric,
    arithmetic,
    dubois_prade,
    hamacher,
};

struct Conjunction {
    FuzzyFamily family = FuzzyFamily::standard;
    /// For Dubois-Prade and Hamacher.
    double gamma = 0.5;
};

/// Samples count as fractions of their type's full scale, clamped to 0 and 1. The result is in
/// the full scale of `type`.
Array fuzzy_dilate(const Array& image, const Array& weights, Conjunction conjunction, DType type,
                   const Boundary& boundary);
Array fuzzy_erode(const Array& image, const Array& weights, Conjunction conjunction, DType type,
                  const Boundary& boundary);

}  // namespace pinion
