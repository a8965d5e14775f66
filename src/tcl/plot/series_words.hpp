#pragma once

// From the words of `line`, `points`, `bars`, `histogram` and `image` to series.

#include "plot/figure/figure.hpp"
#include "tcl/plot/option_values.hpp"

namespace pinion::tcl {

enum class SeriesKind : std::uint8_t { line, points, bars, histogram, image };

struct SeriesWords {
    explicit SeriesWords(SeriesKind its_kind);

    /// Takes `?x? y`. Without an x it keeps the one that it has, and without either, both.
    void set_data(Words data);

    /// The series take the usual colours from the turn `first_colour` on.
    plot::Group make_group(std::size_t first_colour) const;

    SeriesKind kind;
    OptionValues options;
    /// Null for the indices.
    Obj x;
    Obj y;
};

}  // namespace pinion::tcl
