#include "image/label/joined_totals.hpp"

#include <algorithm>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// Bounds are int32, and the sums of positions int64.
void check_positions_fit(Shape shape, std::int64_t rows) {
    shape[0] = rows;
    const auto longest = static_cast<double>(*std::max_element(shape.begin(), shape.end()));
    if (rows > far_end ||
        std::accumulate(shape.begin(), shape.end(), longest, std::multiplies()) >= 0x1p63) {
        throw Error({"LIMIT", "SIZE"},
                    "labels of shape {} are too large to measure: they may have {} rows, and their "
                    "size times their longest side must be below 2^63",
                    describe(shape), far_end);
    }
}

// The tally of the same pixels, `offset` further along the first axis.
ShapeTally moved_down(const ShapeTally& tally, std::int64_t offset) {
    ShapeTally moved{to_host(tally.sums), to_host(tally.bounds)};
    const std::int64_t rank = moved.bounds.extent(1) / 2;
    const auto step = static_cast<std::uint64_t>(offset);
    auto* sums = moved.sums.writable_host_data<std::uint64_t>();
    auto* bounds = moved.bounds.writable_host_data<std::int32_t>();
    for (std::int64_t row = 0; row < moved.sums.extent(0); ++row) {
        std::uint64_t* const coordinates = sums + 1;
        std::uint64_t* const products = coordinates + rank;
        // The square of the first coordinate takes a term from before its move, and one from after.
        products[0] += step * coordinates[0];
        coordinates[0] += step * sums[0];
        for (std::int64_t axis = 0; axis < rank; ++axis) {
            products[axis] += step * coordinates[axis];
        }
        bounds[0] += static_cast<std::int32_t>(offset);
        bounds[rank] -= static_cast<std::int32_t>(offset);
        sums += moved.sums.extent(1);
        bounds += moved.bounds.extent(1);
    }
    return moved;
}

/// A row of one of several arrays.
struct RowSource {
    std::size_t array;
    std::int64_t row;
};

// The arrays are dense on the host, and have rows of one form.
Array collect_rows(std::span<const Array> arrays, const std::vector<RowSource>& sources) {
    Shape shape = arrays[0].shape();
    const std::int64_t bytes = static_cast<std::int64_t>(arrays[0].bytes()) / shape[0];
    shape[0] = std::ssize(sources);
    Array result(arrays[0].type(), shape);
    std::vector<const std::byte*> starts;
    for (const Array& array : arrays) {
        starts.push_back(array.host_bytes());
    }
    std::byte* next = result.writable_host_bytes();
    for (const auto& [array, row] : sources) {
        next = std::copy_n(starts[array] + row * bytes, bytes, next);
    }
    return result;
}

/// Merges the columns of two tables by their labels. All are dense on the host, and not empty.
class LabelMerge {
public:
    LabelMerge(const Array& a, const Array& b) {
        const auto* const left = a.host_data<std::int64_t>();
        const auto* const right = b.host_data<std::int64_t>();
        for (std::int64_t i = 0, j = 0; i < a.size() || j < b.size();) {
            if (j == b.size() || (i < a.size() && left[i] < right[j])) {
                merged_.push_back({0, i++});
            } else if (i == a.size() || right[j] < left[i]) {
                merged_.push_back({1, j++});
            } else {
                merged_.push_back({2, std::ssize(shared_in_a_)});
                shared_in_a_.push_back({0, i++});
                shared_in_b_.push_back({1, j++});
            }
        }
    }

    /// `operation` combines the rows of a label that is in both.
    Array operator()(const Operation& operation, const Array& a, const Array& b) const {
        if (a.type() != b.type() || !std::equal(a.shape().begin() + 1, a.shape().end(),
                                                b.shape().begin() + 1, b.shape().end())) {
            throw Error({"VALUE", "SHAPE"}, "the slabs to measure differ in their type or shape");
        }
        std::vector arrays{a, b};
        if (!shared_in_a_.empty()) {
            arrays.push_back(dense_on_host(apply(operation, collect_rows(arrays, shared_in_a_),
                                                 collect_rows(arrays, shared_in_b_))));
        }
        return collect_rows(arrays, merged_);
    }

private:
    /// From the first table, the second, or the combined rows of those that they share.
    std::vector<RowSource> merged_;
    std::vector<RowSource> shared_in_a_;
    std::vector<RowSource> shared_in_b_;
};

ObjectTotals merged_totals(const ObjectTotals& a, const ObjectTotals& b) {
    if (a.labels.size() == 0 || b.labels.size() == 0) {
        return a.labels.size() == 0 ? b : a;
    }
    const LabelMerge merge(a.labels, b.labels);
    ObjectTotals result{merge(op::maximum, a.labels, b.labels),
                        {merge(op::add, a.shapes.sums, b.shapes.sums),
                         merge(op::maximum, a.shapes.bounds, b.shapes.bounds)},
                        std::nullopt};
    if (a.samples && b.samples) {
        const SampleTally& left = a.samples->tally;
        const SampleTally& right = b.samples->tally;
        const Array total = merge(op::add, a.samples->total, b.samples->total);
        const DType type = left.sum.type();
        const Array sum =
            is_exact(type) ? merge(op::add, left.sum, right.sum) : to_host(cast(total, type));
        result.samples =
            ObjectTotals::Samples{{sum, merge(op::minimum, left.minimum, right.minimum),
                                   merge(op::maximum, left.maximum, right.maximum)},
                                  total};
    }
    return result;
}

}  // namespace

void JoinedTotals::add(const Array& labels, const std::optional<Array>& image, std::int64_t first,
                       std::int64_t rows) {
    check_positions_fit(labels.shape(), rows);
    ObjectTotals totals = total_objects(labels, image);
    totals.labels = to_host(totals.labels);
    totals.shapes = moved_down(totals.shapes, first);
    if (totals.samples) {
        auto& [tally, total] = *totals.samples;
        for (Array* column : {&tally.sum, &tally.minimum, &tally.maximum, &total}) {
            *column = to_host(*column);
        }
    }
    auto kept = tables_.end();
    while (kept != tables_.begin() && kept[-1].labels.size() <= 2 * totals.labels.size()) {
        totals = merged_totals(*--kept, totals);
    }
    tables_.erase(kept, tables_.end());
    tables_.push_back(std::move(totals));
}

ObjectTotals JoinedTotals::finish() const {
    ObjectTotals totals = tables_.back();
    for (std::size_t i = tables_.size() - 1; i-- > 0;) {
        totals = merged_totals(tables_[i], totals);
    }
    return totals;
}

}  // namespace pinion
