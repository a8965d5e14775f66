#include "image/features/hough.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/scan/cumulative.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "image/features/features.hpp"
#include "image/features/votes.hpp"

namespace pinion {
namespace {

// As float64 on the host.
Array rising_vector(const Array& numbers, std::string_view what) {
    Array vector = to_host(cast(as_vector(numbers, what), DType::float64));
    if (vector.size() > 1 && any_of(difference(vector, 1, 0) <= 0)) {
        throw Error({"VALUE", "RANGE"}, "the {} must rise", what);
    }
    return vector;
}

// How many steps along a rising vector are sure to stay within `span`, but at least one.
std::int64_t steps_within(double span, const Array& vector) {
    if (vector.size() < 2) {
        return 1;
    }
    const auto step = reduce_all(Reduction::maximum, difference(vector, 1, 0)).as<double>();
    return static_cast<std::int64_t>(
        std::clamp(span / step, 1.0, static_cast<double>(vector.size())));
}

// The positions of the peaks of the votes, highest first, on the host.
Array summits(const Array& votes, Dims distance, const HoughChoice& choice) {
    check_at_least("count", choice.count.value_or(0), 0);
    for (std::size_t axis = 0; axis < votes.rank(); ++axis) {
        distance[axis] = std::clamp<std::int64_t>(votes.extent(axis), 1, distance[axis]);
    }
    evaluate(votes);
    const auto relative = choice.threshold ? std::nullopt : std::optional(0.5);
    return to_host(peaks(votes, distance, choice.threshold, relative, Dims{0}, std::nullopt));
}

Array votes_at(const Array& votes, const Array& places) {
    const Array steps = places * vector_of(votes.strides());
    return gather(votes, reduce(Reduction::sum, steps, {1}));
}

// The first rows of a table that are not near an earlier one that was kept.
std::vector<Column> distinct_rows(std::vector<Column> table, std::optional<std::int64_t> count,
                                  const std::function<bool(std::int64_t, std::int64_t)>& are_near) {
    const std::int64_t rows = table.front().values.size();
    std::vector<std::int64_t> kept;
    for (std::int64_t row = 0; row < rows && std::ssize(kept) < count.value_or(rows); ++row) {
        if (std::none_of(kept.begin(), kept.end(),
                         [&](std::int64_t other) { return are_near(row, other); })) {
            kept.push_back(row);
        }
    }
    const Array chosen = from_memory(kept.data(), DType::int64, {std::ssize(kept)});
    for (Column& column : table) {
        column.values = elements_at(column.values, chosen);
    }
    return table;
}

}  // namespace

Array usual_line_angles() {
    return cast(positions(180), DType::float64) * (std::numbers::pi / 180) - std::numbers::pi / 2;
}

std::vector<Column> hough_lines(const Array& mask, const Array& angles, std::int64_t min_distance,
                                double min_angle, const HoughChoice& choice) {
    check_at_least("min_distance", min_distance, 1);
    check_between("min_angle", min_angle, 0, std::numbers::pi);
    const Array turns = rising_vector(angles, "angles");
    const Array votes = line_votes(mask, turns);
    const Array places = summits(votes, {min_distance, steps_within(min_angle, turns)}, choice);
    const Array found_angles = dense_on_host(elements_at(turns, layer(places, 1, 1)));
    const Array distances =
        dense_on_host(cast(layer(places, 1, 0) - votes.extent(0) / 2, DType::float64));

    // Half a turn on, a line comes again with the opposite distance.
    const auto* const angle = found_angles.host_data<double>();
    const auto* const distance = distances.host_data<double>();
    const auto are_near = [&](std::int64_t a, std::int64_t b) {
        const double half_turns = std::round((angle[a] - angle[b]) / std::numbers::pi);
        const double other = std::fmod(half_turns, 2) == 0 ? distance[b] : -distance[b];
        return std::abs(angle[a] - angle[b] - half_turns * std::numbers::pi) <= min_angle &&
               std::abs(distance[a] - other) <= static_cast<double>(min_distance);
    };
    return distinct_rows({{"angle", found_angles},
                          {"distance", distances},
                          {"votes", cast(votes_at(votes, places), DType::int64)}},
                         choice.count, are_near);
}

std::vector<Column> hough_circles(const Array& mask, const Array& radii,
                                  std::optional<std::int64_t> min_distance,
                                  const HoughChoice& choice) {
    const Array sizes = rising_vector(radii, "radii");
    const Array votes = circle_votes(mask, sizes);
    const std::int64_t apart =
        check_at_least("min_distance", min_distance.value_or(sizes.item().as<std::int64_t>()), 1);
    const Array all =
        summits(votes, {steps_within(static_cast<double>(apart), sizes), apart, apart}, choice);
    const Array places =
        narrow(all, 0, 0, std::min(all.extent(0), choice.count.value_or(INT64_MAX)));
    return {{"centre", narrow(places, 1, 1, 2)},
            {"radius", cast(elements_at(sizes, layer(places, 1, 0)), DType::int64)},
            {"votes", votes_at(votes, places)}};
}

}  // namespace pinion
