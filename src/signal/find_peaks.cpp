#include "signal/find_peaks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "array/sort/sort.hpp"
#include "base/bounds.hpp"
#include "signal/samples.hpp"
#include "signal/terrain.hpp"

namespace pinion::signals {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The peaks that are left, with the channels end to end in one vector.
class PeakFinder {
public:
    PeakFinder(const Array& samples, std::size_t axis)
        : shape_(samples.shape()),
          axis_(axis),
          length_(std::max<std::int64_t>(shape_[axis], 1)),
          samples_(end_to_end(widened(samples))),
          terrain_(samples_),
          peaks_(first_of_each_top()) {}

    /// Moves each to the middle of its plateau, and drops the ledges below higher ground.
    void settle_plateaus(const std::optional<Limits>& size) {
        const Array top = at(peaks_);
        const Array end = channel_starts() + length_;
        const Array after = terrain_.walk({peaks_ + 1, end, 1, top, top}).stops;
        const Array sizes = after - peaks_;
        if (size) {
            properties_.insert({{"plateau_sizes", sizes},
                                {"left_edges", peaks_ % length_},
                                {"right_edges", (after - 1) % length_}});
        }
        peaks_ = peaks_ + (sizes - 1) / 2;
        const Array falls = at(minimum(after, end - 1)) < top;
        keep(size ? falls && is_within(*size, sizes, sizes) : falls);
    }

    void choose_by_height(const Limits& limits) {
        const Array heights = note("peak_heights", at(peaks_));
        keep(is_within(limits, heights, heights));
    }

    void choose_by_threshold(const Limits& limits) {
        const Array left = note("left_thresholds", at(peaks_) - at(peaks_ - 1));
        const Array right = note("right_thresholds", at(peaks_) - at(peaks_ + 1));
        keep(is_within(limits, minimum(left, right), maximum(left, right)));
    }

    /// From the highest down, each peak that is left removes those near it.
    void choose_by_distance(double distance) {
        const Array order = dense_on_host(argsort(at(peaks_), 0));
        const Array peaks = dense_on_host(peaks_);
        const auto* const places = peaks.host_data<std::int64_t>();
        const std::int64_t count = peaks.size();
        std::vector<char> stays(static_cast<std::size_t>(count), 1);
        for (std::int64_t rank = count; rank-- > 0;) {
            const std::int64_t peak = order.host_data<std::int64_t>()[rank];
            const auto is_near = [&](std::int64_t other) {
                return other >= 0 && other < count &&
                       static_cast<double>(std::abs(places[other] - places[peak])) < distance &&
                       places[other] / length_ == places[peak] / length_;
            };
            for (const std::int64_t step : {-1, 1}) {
                for (auto other = peak + step; stays[peak] != 0 && is_near(other); other += step) {
                    stays[other] = 0;
                }
            }
        }
        keep(from_memory(stays.data(), DType::boolean, {count}));
    }

    void choose_by_prominence(const std::optional<Limits>& limits, std::optional<double> window) {
        const double widest = 2 * static_cast<double>(length_);
        const auto reach =
            static_cast<std::int64_t>(std::ceil(std::min(window.value_or(widest), widest))) / 2;
        const Array first = channel_starts();
        const Array left = find_bases("left_bases", maximum(peaks_ - reach, first) - 1, -1);
        const Array right =
            find_bases("right_bases", minimum(peaks_ + reach + 1, first + length_), 1);
        const Array prominences = note("prominences", at(peaks_) - maximum(left, right));
        if (limits) {
            keep(is_within(*limits, prominences, prominences));
        }
    }

    void choose_by_width(const Limits& limits, double relative_height) {
        const Array level =
            note("width_heights", at(peaks_) - properties_.at("prominences") * relative_height);
        const Array left = note("left_ips", crossings(level, "left_bases", -1));
        const Array right = note("right_ips", crossings(level, "right_bases", 1));
        const Array widths = note("widths", right - left);
        keep(is_within(limits, widths, widths));
    }

    Peaks result() const {
        if (shape_.size() == 1) {
            return {peaks_, properties_};
        }
        std::vector<Array> coordinates(shape_.size(), peaks_ % length_);
        Array channel = peaks_ / length_;
        for (std::size_t axis = shape_.size(); axis-- > 0;) {
            if (axis != axis_) {
                coordinates[axis] = channel % shape_[axis];
                channel = channel / shape_[axis];
            }
        }
        return {swap_axes(stack(coordinates), 0, 1), properties_};
    }

private:
    Array end_to_end(const Array& array) const {
        return flat(move_axis(array, axis_, array.rank() - 1));
    }

    // A channel's last sample may be among these, and then is no plateau's start that falls.
    Array first_of_each_top() const {
        const std::int64_t count = std::max<std::int64_t>(samples_.size() - 2, 0);
        const auto shifted = [&](std::int64_t by) { return narrow(samples_, 0, by, count); };
        const Array found = find_nonzero(shifted(0) < shifted(1) && !(shifted(1) < shifted(2))) + 1;
        return compress(found, found % length_ != 0);
    }

    Array at(const Array& places) const { return elements_at(samples_, places); }
    Array channel_starts() const { return peaks_ - peaks_ % length_; }

    Array note(std::string_view name, const Array& values) {
        return properties_.emplace(name, values).first->second;
    }

    void keep(const Array& mask) {
        const Array kept = find_nonzero(mask);
        peaks_ = elements_at(peaks_, kept);
        for (auto& [name, values] : properties_) {
            values = elements_at(values, kept);
        }
    }

    Array is_within(const Limits& limits, const Array& least, const Array& greatest) const {
        const auto at_peaks = [&](const Array& limit) {
            return limit.size() == 1 ? flat(limit)
                                     : elements_at(end_to_end(stretch(limit, shape_)), peaks_);
        };
        const Array is_above = least >= at_peaks(limits.least);
        return limits.greatest ? is_above && greatest <= at_peaks(*limits.greatest) : is_above;
    }

    // Notes the nearest of the lowest samples on the way to higher ground, and gives their heights.
    Array find_bases(std::string_view name, const Array& until, std::int64_t direction) {
        Walks walks{peaks_, until, direction, stretch(-infinity, peaks_.shape()), at(peaks_)};
        walks.floor = terrain_.walk(walks).lowest;
        walks.stops_at_floor = true;
        note(name, terrain_.walk(walks).stops % length_);
        return walks.floor;
    }

    // Where the signal comes down to `level`, between two samples; at the base if it does not.
    Array crossings(const Array& level, std::string_view bases, std::int64_t direction) const {
        const Array until = channel_starts() + properties_.at(bases);
        const Array stops =
            terrain_.walk({peaks_, until, direction, level, at(peaks_), true}).stops;
        const Array below = at(stops);
        const Array share = (level - below) / (at(stops - direction) - below);
        return stops % length_ - direction * where(below < level, share, 0.0);
    }

    Shape shape_;
    std::size_t axis_;
    std::int64_t length_;
    Array samples_;
    Terrain terrain_;
    Array peaks_;
    std::map<std::string_view, Array> properties_;
};

}  // namespace

Peaks find_peaks(const Array& samples, std::int64_t axis, const PeakConditions& conditions) {
    if (is_complex(samples.type())) {
        throw Error({"VALUE", "TYPE"}, "{} values have no peaks: take abs() first",
                    name_of(samples.type()));
    }
    check_between("distance", conditions.distance.value_or(1), 1, infinity);
    check_between("wlen", std::ceil(conditions.window.value_or(2)), 2, infinity);
    check_between("rel_height", conditions.relative_height, 0, infinity);
    PeakFinder finder(samples, resolve_axis(axis, samples.rank()));
    finder.settle_plateaus(conditions.plateau_size);
    if (conditions.height) {
        finder.choose_by_height(*conditions.height);
    }
    if (conditions.threshold) {
        finder.choose_by_threshold(*conditions.threshold);
    }
    if (conditions.distance) {
        finder.choose_by_distance(*conditions.distance);
    }
    if (conditions.prominence || conditions.width) {
        finder.choose_by_prominence(conditions.prominence, conditions.window);
    }
    if (conditions.width) {
        finder.choose_by_width(*conditions.width, conditions.relative_height);
    }
    return finder.result();
}

}  // namespace pinion::signals
