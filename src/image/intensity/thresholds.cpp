#include "image/intensity/thresholds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "image/channels.hpp"
#include "image/image.hpp"
#include "image/intensity/levels.hpp"

namespace pinion {
namespace {

// The methods take counts of which the first and the last are not 0, and give a position in bins.
using Counts = std::vector<double>;

// The number of samples up to and including each bin, and the sum of their bins.
struct RunningTotals {
    explicit RunningTotals(const Counts& counts) : samples(counts), moments(counts) {
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            moments[bin] *= static_cast<double>(bin);
        }
        std::partial_sum(samples.begin(), samples.end(), samples.begin());
        std::partial_sum(moments.begin(), moments.end(), moments.begin());
    }

    double samples_above(std::size_t bin) const { return samples.back() - samples[bin]; }
    double mean_up_to(std::size_t bin) const { return moments[bin] / samples[bin]; }
    double mean_above(std::size_t bin) const {
        return (moments.back() - moments[bin]) / samples_above(bin);
    }

    std::vector<double> samples;
    std::vector<double> moments;
};

// The first of the positions below `count` with the highest score.
template <class Score>
double best_position(std::size_t count, const Score& score) {
    std::size_t best = 0;
    double highest = score(0);
    for (std::size_t position = 1; position < count; ++position) {
        if (const double value = score(position); value > highest) {
            best = position;
            highest = value;
        }
    }
    return static_cast<double>(best);
}

double otsu_position(const Counts& counts) {
    const RunningTotals totals(counts);
    return best_position(counts.size() - 1, [&](std::size_t bin) {
        const double gap = totals.mean_up_to(bin) - totals.mean_above(bin);
        return totals.samples[bin] * totals.samples_above(bin) * (gap * gap);
    });
}

// Li and Tam's iteration. A higher guess never gives a lower next one, so it cannot cycle.
double li_position(const Counts& counts) {
    constexpr double tolerance = 0.5;
    const RunningTotals totals(counts);
    double guess = totals.mean_up_to(counts.size() - 1);
    for (double previous = -1; std::abs(guess - previous) > tolerance;) {
        previous = guess;
        const std::size_t bin = std::min(static_cast<std::size_t>(guess), counts.size() - 2);
        const double background = totals.mean_up_to(bin);
        const double foreground = totals.mean_above(bin);
        if (background > 0) {
            guess = (background - foreground) / (std::log(background) - std::log(foreground));
        }
    }
    return guess;
}

double triangle_position(const Counts& counts) {
    const std::size_t last = counts.size() - 1;
    const auto peak =
        static_cast<std::size_t>(std::max_element(counts.begin(), counts.end()) - counts.begin());
    const bool tail_is_high = peak < last - peak;
    const std::size_t width = tail_is_high ? last - peak : peak;
    const double from_tail = best_position(width, [&](std::size_t step) {
        return counts[peak] * static_cast<double>(step) -
               static_cast<double>(width) * counts[tail_is_high ? last - step : step];
    });
    return tail_is_high ? static_cast<double>(last) - from_tail : from_tail;
}

// `column` is a vector of counts on the host, which are not all 0.
double threshold_position(const Array& column, ThresholdMethod method) {
    Counts counts;
    std::int64_t skipped = 0;
    for (std::int64_t bin = 0; bin < column.size(); ++bin) {
        const std::int64_t count = column.host_data<std::int64_t>()[bin * column.strides()[0]];
        if (count == 0 && counts.empty()) {
            ++skipped;
        } else {
            counts.push_back(static_cast<double>(count));
        }
    }
    while (counts.back() == 0) {
        counts.pop_back();
    }
    constexpr std::array methods{otsu_position, li_position, triangle_position};
    const double position =
        counts.size() == 1 ? 0 : methods[static_cast<std::size_t>(method)](counts);
    return static_cast<double>(skipped) + position;
}

[[noreturn]] void refuse_empty() {
    throw Error({"VALUE", "EMPTY"}, "an image without finite samples has no threshold");
}

// `counts` is a dense vector on the host.
double threshold_in_range(const Array& counts, Interval range, ThresholdMethod method) {
    const std::int64_t bins = counts.size();
    const double position = threshold_position(counts, method);
    // A bin between two empty ones holds one level of coarse data, which may lie above its centre
    // and yet belongs to the background.
    const auto* const count = counts.host_data<std::int64_t>();
    const auto bin = static_cast<std::int64_t>(position);
    const bool is_level = method == ThresholdMethod::otsu && bin > 0 && bin + 1 < bins &&
                          count[bin] > 1 && count[bin - 1] == 0 && count[bin + 1] == 0;
    return range.low +
           (position + (is_level ? 1 : 0.5)) * (range.high - range.low) / static_cast<double>(bins);
}

// `table` has a row for each level, and a column for each channel if there are any.
Array thresholds_at_levels(const Array& table, const IntegerLevels& levels,
                           ThresholdMethod method) {
    const std::int64_t channels = table.size() / levels.bins;
    const Array counts = reshape(dense_on_host(table), {levels.bins, channels});
    std::vector<double> thresholds;
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        thresholds.push_back(static_cast<double>(levels.first) +
                             threshold_position(layer(counts, 1, channel), method));
    }
    if (method != ThresholdMethod::li) {
        const std::vector<std::int64_t> whole(thresholds.begin(), thresholds.end());
        return from_memory(whole.data(), DType::int64, {channels});
    }
    return from_memory(thresholds.data(), DType::float64, {channels});
}

}  // namespace

ThresholdBins::ThresholdBins(const Array& extremes, std::int64_t bins) : bins_(bins) {
    check_image(extremes);
    check_bin_count(bins);
    if (extremes.size() == 0) {
        refuse_empty();
    }
    levels_ = integer_levels(extremes);
    for (std::int64_t channel = 0; !levels_ && channel < channel_count(extremes); ++channel) {
        const std::optional<Interval> range = finite_range(plane(extremes, channel));
        if (!range) {
            refuse_empty();
        }
        ranges_.push_back(*range);
    }
}

Array ThresholdBins::count(const Array& part) const {
    if (levels_) {
        return count_values(bin_numbers_from(levels_->first, part), levels_->bins);
    }
    std::vector<Array> planes;
    for (const Interval& range : ranges_) {
        planes.push_back(dense_on_host(histogram(plane(part, std::ssize(planes)), bins_, range)));
    }
    return stack(planes);
}

Array ThresholdBins::choose(const Array& counts, ThresholdMethod method) const {
    if (levels_) {
        return thresholds_at_levels(counts, *levels_, method);
    }
    std::vector<double> thresholds;
    for (const Interval& range : ranges_) {
        const Array of_plane = dense_on_host(layer(counts, 0, std::ssize(thresholds)));
        thresholds.push_back(threshold_in_range(of_plane, range, method));
    }
    return vector_of(thresholds);
}

Array choose_threshold(const Array& image, ThresholdMethod method, std::int64_t bins) {
    const ThresholdBins binning(image, bins);
    return binning.choose(binning.count(image), method);
}

}  // namespace pinion
