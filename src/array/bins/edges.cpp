#include "array/bins/edges.hpp"

#include <algorithm>
#include <limits>

#include "array/core/dispatch.hpp"
#include "array/operations/precision.hpp"
#include "array/shape/create.hpp"

namespace pinion {
namespace {

using Whole = __int128_t;

// Far past every integer element, and small enough to multiply by a number of bins.
constexpr double largest_whole = 0x1p90;

Edge edge_of(Whole whole) {
    const auto nearest = static_cast<double>(whole);
    return {nearest, static_cast<double>(whole - static_cast<Whole>(nearest))};
}

Whole floor_of(Edge edge) {
    const double nearest = std::clamp(edge.nearest, -largest_whole, largest_whole);
    return static_cast<Whole>(std::floor(nearest)) + static_cast<Whole>(std::floor(edge.rest));
}

double above_floor(Edge edge) {
    return (edge.nearest - std::floor(edge.nearest)) + (edge.rest - std::floor(edge.rest));
}

Edge moved_by(Edge edge, double distance) {
    return std::abs(edge.nearest) < 0x1p52 ? Edge{edge.nearest + distance}
                                           : Edge{edge.nearest, edge.rest + distance};
}

// The least value of T that is not below `edge`, if there is one.
template <class T>
std::optional<T> least_from(Edge edge) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<T>) {
        const auto nearest = static_cast<T>(edge.nearest);
        return Edge{nearest} < edge ? std::nextafter(nearest, Limits::infinity()) : nearest;
    } else {
        const Whole least = std::max<Whole>(-floor_of({-edge.nearest, -edge.rest}), Limits::min());
        return least > Limits::max() ? std::nullopt : std::optional(static_cast<T>(least));
    }
}

// The greatest value of T that is not above `edge`, if there is one.
template <class T>
std::optional<T> greatest_up_to(Edge edge) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<T>) {
        const auto nearest = static_cast<T>(edge.nearest);
        return Edge{nearest} > edge ? std::nextafter(nearest, -Limits::infinity()) : nearest;
    } else {
        const Whole greatest = std::min<Whole>(floor_of(edge), Limits::max());
        return greatest < Limits::min() ? std::nullopt : std::optional(static_cast<T>(greatest));
    }
}

template <class T>
std::vector<T> thresholds_of(const std::vector<Edge>& edges) {
    const std::optional<T> greatest = greatest_up_to<T>(edges.back());
    std::vector<T> result;
    for (std::size_t bin = 0; greatest && bin + 1 < edges.size(); ++bin) {
        const std::optional<T> least = least_from<T>(edges[bin]);
        if (!least || *least > *greatest) {
            break;
        }
        result.push_back(*least);
    }
    if (greatest && !result.empty()) {
        result.push_back(*greatest);
    }
    return result;
}

// The least integer of each bin. The whole parts of the ends are divided apart from their
// fractions.
std::vector<Edge> integer_edges(std::int64_t bins, Edge low, Edge high) {
    const Whole start = floor_of(low);
    const Whole width = floor_of(high) - start;
    const double odd_width = above_floor(high) - above_floor(low);
    std::vector<Edge> edges;
    for (std::int64_t bin = 0; bin < bins; ++bin) {
        const double left_over =
            static_cast<double>(bin * width % bins) + static_cast<double>(bin) * odd_width;
        const double fraction = left_over / static_cast<double>(bins) + above_floor(low);
        edges.push_back(
            edge_of(start + bin * width / bins + static_cast<Whole>(std::ceil(fraction))));
    }
    edges.push_back(high);
    return edges;
}

std::vector<Edge> real_edges(std::int64_t bins, Interval range, DType type) {
    const auto count = static_cast<double>(bins);
    // The width of a range can overflow where half of it cannot.
    const double scale = std::isinf(range.high - range.low) ? 2 : 1;
    const double step = (range.high / scale - range.low / scale) / count;
    std::vector<Edge> edges;
    edges.reserve(static_cast<std::size_t>(bins) + 1);
    for (std::int64_t bin = 0; bin <= bins; ++bin) {
        const double edge =
            bin < bins ? (static_cast<double>(bin) * step + range.low / scale) * scale : range.high;
        edges.push_back({type == DType::float32 ? static_cast<float>(edge) : edge});
    }
    return edges;
}

}  // namespace

Edge edge_at(const Scalar& value) {
    if (value.type() == DType::uint64) {
        return edge_of(value.as<std::uint64_t>());
    }
    return is_exact(value.type()) ? edge_of(value.as<std::int64_t>()) : Edge{value.as<double>()};
}

std::vector<Edge> even_edges(std::int64_t bins, Edge low, Edge high, DType type) {
    if (low == high) {
        low = moved_by(low, -0.5);
        high = moved_by(high, 0.5);
    }
    const double reach = std::max(-low.nearest, high.nearest);
    if (has_more_digits_than_float64(type) && reach >= 0x1p40 && reach <= largest_whole) {
        return integer_edges(bins, low, high);
    }
    return real_edges(bins, {low.nearest, high.nearest}, type);
}

Array thresholds(const std::vector<Edge>& edges, DType type) {
    return dispatch(type, [&]<class T>() {
        if constexpr (IntegerElement<T> || std::is_floating_point_v<T>) {
            const std::vector<T> values = thresholds_of<T>(edges);
            return from_memory(values.data(), type, {static_cast<std::int64_t>(values.size())});
        } else {
            return full(Scalar(type), {0});
        }
    });
}

}  // namespace pinion
