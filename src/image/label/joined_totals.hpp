#pragma once

#include "image/label/totals.hpp"

namespace pinion {

/// The totals of labels that come in slabs along their first axis. It keeps them on the host, in at
/// most two rows for each object.
class JoinedTotals {
public:
    /// The slab starts at row `first` of `rows`. After a failure, this is as it was.
    void add(const Array& labels, const std::optional<Array>& image, std::int64_t first,
             std::int64_t rows);

    /// There must have been a slab.
    ObjectTotals finish() const;

private:
    /// Each has less than half the rows of the one before, so that a row is seldom merged.
    std::vector<ObjectTotals> tables_;
};

}  // namespace pinion
