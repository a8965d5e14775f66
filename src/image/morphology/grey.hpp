#pragma once

// Grey morphology with flat elements. Results have the image's type, and NaN propagates.

#include "image/morphology/element.hpp"

namespace pinion {

/// The least of image[p + k] over the element's cells k, `repeat` times over.
Array erode(const Array& image, const StructuringElement& element, const Boundary& boundary = {},
            std::int64_t repeat = 1);

/// The greatest of image[p - k].
Array dilate(const Array& image, const StructuringElement& element, const Boundary& boundary = {},
             std::int64_t repeat = 1);

/// What each step of an opening or a closing finds beyond the edge.
struct PairedBorders {
    Boundary erosion;
    Boundary dilation;

    /// Borders under which the pair keeps its laws: it stays on one side of the image, and a second
    /// one changes nothing. Where there are none, the image must be padded instead.
    static std::optional<PairedBorders> of(const StructuringElement& element,
                                           const Boundary& boundary);
};

/// A constant border lies around the image, and "wrap" joins its ends. With any other border, what
/// is beyond the edge takes no part.
Array opening(const Array& image, const StructuringElement& element, const Boundary& boundary,
              std::int64_t repeat);
Array closing(const Array& image, const StructuringElement& element, const Boundary& boundary,
              std::int64_t repeat);

/// These three are differences. Those of signed integers get twice the bits, up to 64.
Array tophat(const Array& image, const StructuringElement& element, const Boundary& boundary,
             std::int64_t repeat);
Array blackhat(const Array& image, const StructuringElement& element, const Boundary& boundary,
               std::int64_t repeat);
Array morphological_gradient(const Array& image, const StructuringElement& element,
                             const Boundary& boundary, std::int64_t repeat);

/// Each dilation is cut down to the mask, and each erosion is raised to it. The result has the
/// type that holds both arrays.
Array conditional_dilate(const Array& image, const Array& mask, const StructuringElement& element,
                         const Boundary& boundary, std::int64_t repeat);
Array conditional_erode(const Array& image, const Array& mask, const StructuringElement& element,
                        const Boundary& boundary, std::int64_t repeat);

/// As int32: 1 where the mask is above 0, and 1 more for each of `repeat` erosions survived.
Array erosion_distance(const Array& mask, std::int64_t repeat, Boundary boundary);

}  // namespace pinion
