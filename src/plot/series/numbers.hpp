#pragma once

// One coordinate of a series. Its elements stay where they are, and only what is asked for comes
// to the host.

#include <array>

#include "array/core/array.hpp"
#include "plot/axes/axis.hpp"

namespace pinion::plot {

/// The indices from `first` to before `end`.
struct Run {
    std::int64_t first = 0;
    std::int64_t end = 0;

    std::int64_t size() const { return end - first; }
};

/// The elements in row-major order.
std::vector<double> reals_of(const Array& array);

/// Calls `action` with a pointer to the elements, on the host, of a float32 or float64 array.
template <class Action>
void visit_reals(const Array& array, const Action& action) {
    if (array.type() == DType::float32) {
        action(array.host_data<float>());
    } else {
        action(array.host_data<double>());
    }
}

/// Refuses complex numbers.
void check_plottable(const Array& array);

class Numbers {
public:
    explicit Numbers(const Array& vector);
    explicit Numbers(const std::vector<double>& values);

    /// 0, 1, 2 and so on, which take no memory.
    static Numbers indices(std::int64_t count) { return Numbers(count); }

    std::int64_t size() const { return size_; }
    bool is_whole() const { return is_whole_; }

    /// Dense, and float32 or float64.
    Array array() const;

    std::vector<double> part(Run run) const;
    std::vector<double> at(const std::vector<std::int64_t>& places) const;

    Extent extent(Scale scale) const;

    /// Whether none is NaN, or less than the one before it.
    bool rises() const;

    /// How many are less than each of `values`, if they rise.
    std::vector<std::int64_t> counts_below(const std::vector<double>& values) const;

private:
    explicit Numbers(std::int64_t count) : size_(count), rises_(true) {}

    Extent find_extent(Scale scale) const;

    /// Absent for indices.
    std::optional<Array> values_;
    std::int64_t size_;
    bool is_whole_ = true;
    mutable std::optional<bool> rises_;
    /// On a linear scale, and on a logarithmic one.
    mutable std::array<std::optional<Extent>, 2> extents_;
};

}  // namespace pinion::plot
