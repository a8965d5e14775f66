#pragma once

// How a script's arrays lie, as opposed to the rows that the search has for each fit.

#include "tcl/fit/model.hpp"

namespace pinion::fit {

class Arrangement {
public:
    /// The points of a fit lie along those axes of y, and each position on the others is a fit.
    Arrangement(const Shape& y, const Axes& axes);

    bool is_single() const { return fits_.empty(); }
    std::int64_t fits() const { return fits_.product(); }
    std::int64_t points() const { return points_.product(); }
    const Shape& shape_of_points() const { return points_; }

    /// Whether an array of that shape has a value for each point: of every fit, or of each.
    bool suits(const Shape& shape) const;

    /// Such an array, or a number, as fits by points. `name` is for the error.
    Array as_rows(const Array& array, std::string_view name) const;

    /// The same for several, which lie along its first axis. That stays the first.
    Array as_layers(const Array& array, std::string_view name) const;

    /// Numbers, or arrays with a value for each fit, as fits by items in float64.
    Array as_columns(const List& items, std::string_view name) const;

    /// An array whose first axis is that of the fits, with their own axes in its place, but last.
    Value restored(const Array& rows) const;

private:
    Shape y_;
    Shape fits_;
    Shape points_;
    /// The axes of the fits, and then those of the points.
    Axes order_;
};

}  // namespace pinion::fit
