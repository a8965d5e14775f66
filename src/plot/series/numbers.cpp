#include "plot/series/numbers.hpp"

#include <numeric>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "array/sort/search.hpp"
#include "base/error.hpp"
#include "plot/series/run_summaries.hpp"

namespace pinion::plot {
namespace {

Array dense_reals(const Array& vector) {
    check_plottable(vector);
    const Array reals = cast(vector.with_mark(Mark::none), inexact_type(vector.type()));
    Array dense = reals.is_dense() ? reals : copy(reals);
    evaluate(dense);
    return dense;
}

}  // namespace

std::vector<double> reals_of(const Array& array) {
    check_plottable(array);
    const Array dense = dense_on_host(array);
    std::vector<double> reals(static_cast<std::size_t>(array.size()));
    if (kind_of(array.type()) == Kind::real) {
        visit_reals(dense,
                    [&](const auto* first) { std::copy_n(first, reals.size(), reals.begin()); });
    } else {
        for (std::size_t i = 0; i < reals.size(); ++i) {
            reals[i] =
                Scalar(dense.type(), dense.host_bytes() + i * size_of(dense.type())).as<double>();
        }
    }
    return reals;
}

void check_plottable(const Array& array) {
    if (is_complex(array.type())) {
        throw Error({"VALUE", "TYPE"}, "can't plot {} values: take abs(), arg() or real() first",
                    name_of(array.type()));
    }
}

Numbers::Numbers(const Array& vector)
    : values_(dense_reals(vector)), size_(vector.size()), is_whole_(is_exact(vector.type())) {}

Numbers::Numbers(const std::vector<double>& values) : Numbers(vector_of(values)) {}

Array Numbers::array() const {
    return values_ ? *values_ : dense_reals(positions(size_));
}

std::vector<double> Numbers::part(Run run) const {
    if (values_) {
        return reals_of(narrow(*values_, 0, run.first, run.size()));
    }
    std::vector<double> values(static_cast<std::size_t>(run.size()));
    std::iota(values.begin(), values.end(), static_cast<double>(run.first));
    return values;
}

std::vector<double> Numbers::at(const std::vector<std::int64_t>& places) const {
    return values_ ? reals_of(elements_at(*values_, vector_of(places)))
                   : std::vector<double>(places.begin(), places.end());
}

Extent Numbers::extent(Scale scale) const {
    std::optional<Extent>& known = extents_[scale == Scale::log ? 1 : 0];
    if (!known) {
        known = find_extent(scale);
    }
    return *known;
}

Extent Numbers::find_extent(Scale scale) const {
    Extent extent{.is_whole = is_whole_};
    if (!values_) {
        for (const std::int64_t index : {std::int64_t{0}, std::int64_t{1}, size_ - 1}) {
            extent.add(index >= 0 && index < size_ ? level_of(static_cast<double>(index), scale)
                                                   : nowhere);
        }
        return extent;
    }
    const std::int64_t runs = std::min<std::int64_t>(size_ / 4096 + 1, 2048);
    std::vector<std::int64_t> bounds;
    for (std::int64_t run = 0; run <= runs; ++run) {
        bounds.push_back(size_ * run / runs);
    }
    for (const RunSummary& summary : summarise_runs(*values_, bounds, scale)) {
        extent.add(level_of(summary.least, scale));
        extent.add(level_of(summary.greatest, scale));
    }
    return extent;
}

bool Numbers::rises() const {
    if (!rises_) {
        const std::int64_t steps = size_ - 1;
        rises_ =
            steps < 1 || !any_of(!(narrow(*values_, 0, 0, steps) <= narrow(*values_, 0, 1, steps)));
    }
    return *rises_;
}

std::vector<std::int64_t> Numbers::counts_below(const std::vector<double>& values) const {
    std::vector<std::int64_t> counts(values.size());
    if (!values_) {
        std::ranges::transform(values, counts.begin(), [&](double value) {
            return static_cast<std::int64_t>(
                std::clamp(std::ceil(value), 0.0, static_cast<double>(size_)));
        });
        return counts;
    }
    // The values take the elements' type, or each search would convert all the elements.
    std::vector<float> rounded_up;
    for (const double value : values) {
        const auto nearest = static_cast<float>(value);
        rounded_up.push_back(nearest < value ? std::nextafter(nearest, HUGE_VALF) : nearest);
    }
    const Array wanted =
        values_->type() == DType::float32 ? vector_of(rounded_up) : vector_of(values);
    copy_to_memory(search_sorted(*values_, wanted, Side::left), counts.data());
    return counts;
}

}  // namespace pinion::plot
