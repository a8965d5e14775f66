#include "array/bins/edges.hpp"

#include "array/core/dispatch.hpp"
#include "array/operations/precision.hpp"
#include "array/shape/create.hpp"

namespace pinion {
namespace {

// The least value of T that is not below `edge`, if there is one.
template <class T>
std::optional<T> least_from(Edge edge) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<T>) {
        const auto nearest = static_cast<T>(edge);
        return nearest < edge ? std::nextafter(nearest, Limits::infinity()) : nearest;
    } else {
        const bool is_past_range = std::ceil(edge) >= std::ldexp(Edge{1}, Limits::digits);
        return is_past_range ? std::nullopt : std::optional(convert<T>(std::ceil(edge)));
    }
}

// The greatest value of T that is not above `edge`, if there is one.
template <class T>
std::optional<T> greatest_up_to(Edge edge) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_floating_point_v<T>) {
        const auto nearest = static_cast<T>(edge);
        return nearest > edge ? std::nextafter(nearest, -Limits::infinity()) : nearest;
    } else {
        const bool is_past_range = edge < static_cast<Edge>(Limits::min());
        return is_past_range ? std::nullopt : std::optional(convert<T>(std::floor(edge)));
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

// The least integer of each bin. Dividing the width first keeps every product exact.
std::vector<Edge> integer_edges(std::int64_t bins, Edge low, Edge high) {
    const auto count = static_cast<Edge>(bins);
    const Edge start = std::floor(low);
    const Edge rest = std::fmod(high - low, count);
    const Edge step = (high - low - rest) / count;
    std::vector<Edge> edges;
    for (std::int64_t bin = 0; bin < bins; ++bin) {
        const auto steps = static_cast<Edge>(bin);
        edges.push_back(start + steps * step + std::ceil(steps * rest / count + (low - start)));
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
        edges.push_back(type == DType::float32 ? static_cast<float>(edge) : edge);
    }
    return edges;
}

}  // namespace

Edge edge_at(const Scalar& value) {
    if (value.type() == DType::uint64) {
        return static_cast<Edge>(value.as<std::uint64_t>());
    }
    return is_exact(value.type()) ? static_cast<Edge>(value.as<std::int64_t>())
                                  : value.as<double>();
}

std::vector<Edge> even_edges(std::int64_t bins, Edge low, Edge high, DType type) {
    if (has_more_digits_than_float64(type) && std::max(-low, high) >= 0x1p40) {
        return integer_edges(bins, low, high);
    }
    return real_edges(bins, {static_cast<double>(low), static_cast<double>(high)}, type);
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
