#pragma once

// What a pointer does to a figure: it zooms, pans and reads. Places are those of `layout`.
//
// Over a ruler, a move is along that axis alone. Over a graph it is along x, and y follows the data
// until it is itself moved. Otherwise it is along both.

#include "plot/figure/layout.hpp"

namespace pinion::plot {

/// What a panel is to show along each axis that moves.
struct Move {
    std::size_t panel = 0;
    std::optional<Span> x;
    std::optional<Span> y;

    void apply_to(Figure& figure) const;
};

Move zoomed(const Figure& figure, const Layout& layout, Point pointer, double factor);

/// Moves the data by pixels.
Move panned(const Figure& figure, const Layout& layout, Point pointer, Point by);

/// Fills the panel with what lies between two corners.
Move zoomed_to(const Layout& layout, Point corner, Point opposite);

struct Readout {
    std::size_t panel = 0;
    /// The values of the sample, if there is one; otherwise those at the pointer.
    Point values;
    std::string text;

    std::optional<Reading> sample;
    /// The sample's group, its series in that, and its place.
    std::int64_t group = 0;
    std::size_t series = 0;
    Point place;
};

/// Nothing outside the panels' areas.
std::optional<Readout> read_out(const Figure& figure, const Layout& layout, Point pointer);

}  // namespace pinion::plot
