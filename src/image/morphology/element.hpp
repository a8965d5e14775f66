#pragma once

#include <optional>

#include "image/window.hpp"

namespace pinion {

/// The cells around a pixel that morphology and rank filters look at. It has at least one, and as
/// many axes as its image has spatial ones. A box is not listed cell by cell, so it may be huge.
class StructuringElement {
public:
    /// One extent for all axes, or one for each.
    static StructuringElement box(const Dims& size, const Array& image);

    /// The non-zero cells of an array, laid out as `Window::of` does.
    static StructuringElement of(const Array& cells, const Array& image);

    /// The centre, and its neighbours that differ along at most `connectivity` axes.
    static StructuringElement connected(std::int64_t connectivity, const Array& image);

    /// For a row with the parameters `size=` and `element=`. Without either, it is a box of 3.
    static StructuringElement chosen(const std::optional<Dims>& size,
                                     const std::optional<Array>& element, const Array& image);

    /// With each cell on the other side of the centre.
    StructuringElement reflected() const;

    /// A box that reaches no further than `extents` from its centre. Other elements stay whole.
    StructuringElement within(const Shape& extents) const;

    /// The most steps from the centre to a cell, along each axis.
    Dims reach() const;

    bool is_box() const { return !cells_; }
    bool holds_centre() const;

    /// How far a box reaches from its centre along each axis.
    const Dims& before() const { return before_; }
    const Dims& after() const { return after_; }

    /// Every cell, which is an error for a box of over `most_window_cells`.
    Window window() const;

private:
    Dims before_;
    Dims after_;
    std::optional<Window> cells_;
};

}  // namespace pinion
