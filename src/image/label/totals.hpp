#pragma once

// The two halves of `measure`: totals over each object's pixels, and the columns made from them.

#include "image/label/measure.hpp"
#include "image/label/tally.hpp"

namespace pinion {

/// Each array has a row for each label that occurs, in rising order.
struct ObjectTotals {
    /// int64.
    Array labels;
    ShapeTally shapes;

    struct Samples {
        SampleTally tally;
        /// The sum in float64, which does not wrap.
        Array total;
    };
    std::optional<Samples> samples;
};

ObjectTotals total_objects(const Array& labels, const std::optional<Array>& image);

/// `type` is that of the labels. `steps` is empty, or has the spacing along each axis.
std::vector<Column> columns_from(const ObjectTotals& totals, DType type,
                                 const std::vector<double>& steps);

}  // namespace pinion
