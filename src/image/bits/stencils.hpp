#pragma once

// Stencils on packed images, by whole-word shifts. They give what their unpacked forms give.

#include <optional>

#include "image/bits/bits.hpp"
#include "image/morphology/element.hpp"

namespace pinion {

/// Each erosion is joined with the mask, if there is one, and each dilation is cut down to it.
Bits bits_erode(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                std::int64_t repeat, const std::optional<Bits>& mask = {});
Bits bits_dilate(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                 std::int64_t repeat, const std::optional<Bits>& mask = {});

Bits bits_opening(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                  std::int64_t repeat);
Bits bits_closing(const Bits& image, const StructuringElement& element, const Boundary& boundary,
                  std::int64_t repeat);

/// The end of repeating a conditional dilation. Nothing beyond the edge takes part.
Bits bits_reconstruct(const Bits& marker, const Bits& mask, const Window& element);

/// Conway's Life, in 2-D.
Bits bits_life(const Bits& image, std::int64_t generations, Boundary boundary);

/// Wears the shapes of an unpacked 2-D mask down to lines, or for at most `rounds` rounds.
Array thin(const Array& mask, std::optional<std::int64_t> rounds);

}  // namespace pinion
