#pragma once

// Where the columns, or the rows, of an image lie along an axis.

#include "array/core/array.hpp"
#include "plot/series/numbers.hpp"

namespace pinion::plot {

/// The cells whose mean colour each dot along an axis gets.
struct Picks {
    std::vector<std::int64_t> cells;
    /// For each dot, its part of `cells`.
    std::vector<Run> dots;
};

class Cells {
public:
    /// `centres` has all of them, or the first and the last; by default they are the indices.
    /// `name` is that of the axis.
    Cells(std::int64_t count, const std::optional<Array>& centres, std::string_view name);

    std::int64_t count() const { return count_; }
    double centre(std::int64_t cell) const;
    Extent extent(Scale scale) const;

    /// The cell that holds a value, if one does.
    std::optional<std::int64_t> find(double value) const;

    /// For `dots` dots from the place `start`, each of size `pitch`: at most `most` cells each.
    Picks pick(const Mapping& mapping, double start, double pitch, int dots, int most) const;

private:
    /// Counts cells from the first's outer edge, so that cell `i` reaches from `i` to `i + 1`.
    double position_of(double value) const;
    double edge(std::int64_t index) const;

    std::int64_t count_;
    bool is_whole_;
    /// Evenly spaced cells have these two, and others have `centres_`.
    double first_ = 0;
    double step_ = 1;
    std::vector<double> centres_;
};

}  // namespace pinion::plot
