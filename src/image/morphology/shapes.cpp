#include "image/morphology/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/bounds.hpp"
#include "base/error.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"

namespace pinion {
namespace {

void check_size(const Dims& size) {
    for (const std::int64_t extent : size) {
        check_at_least("size", extent, 1);
    }
    check_window_cells(size);
}

// From the middle outwards, so that only the tails of a long row underflow.
std::vector<double> binomial_weights(std::size_t count) {
    std::vector<double> weights(count);
    double weight = 1;
    for (std::size_t i = count / 2; i < count; ++i) {
        weights[i] = weights[count - 1 - i] = weight;
        weight = weight * static_cast<double>(count - 1 - i) / static_cast<double>(i + 1);
    }
    double total = 0;
    for (const double each : weights) {
        total += each;
    }
    for (double& each : weights) {
        each /= total;
    }
    return weights;
}

// What each position of an axis adds to a cell's distance. Members are within a distance of 1.
std::vector<double> distances(ElementKind kind, std::size_t count) {
    const std::size_t centre = count / 2;
    const double radius = std::max(static_cast<double>(centre), 1.0);
    std::vector<double> result(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double away = std::abs(static_cast<double>(i) - static_cast<double>(count - 1) / 2);
        if (kind == ElementKind::cross) {
            result[i] = i == centre ? 0 : 1;
        } else if (kind == ElementKind::ball) {
            result[i] = away * away / (radius * radius);
        } else if (kind == ElementKind::diamond) {
            result[i] = away / radius;
        }
    }
    return result;
}

}  // namespace

Array element_of_kind(ElementKind kind, const Dims& size) {
    check_size(size);
    const bool has_weights = kind == ElementKind::mean || kind == ElementKind::gauss;
    std::vector<double> cells{has_weights ? 1.0 : 0.0};
    for (const std::int64_t extent : size) {
        const auto count = static_cast<std::size_t>(extent);
        const std::vector<double> along =
            kind == ElementKind::gauss ? binomial_weights(count) : distances(kind, count);
        std::vector<double> more;
        for (const double cell : cells) {
            for (const double term : along) {
                more.push_back(kind == ElementKind::gauss ? cell * term : cell + term);
            }
        }
        cells = std::move(more);
    }

    if (kind == ElementKind::mean) {
        cells.assign(cells.size(), 1 / static_cast<double>(cells.size()));
    }
    Array result(has_weights ? DType::float64 : DType::boolean, size);
    if (has_weights) {
        std::copy(cells.begin(), cells.end(), result.writable_host_data<double>());
    } else {
        // Cells exactly on the edge are members, however their terms were rounded.
        std::transform(cells.begin(), cells.end(), result.writable_host_data<bool>(),
                       [](double distance) { return distance <= 1 + 1e-14; });
    }
    return result;
}

Array line_element(std::int64_t length, double degrees) {
    check_size({length});
    if (!std::isfinite(degrees)) {
        throw Error({"VALUE", "RANGE"}, "bad angle \"{}\": must be finite", degrees);
    }
    const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
    const double major = std::max(std::abs(std::sin(radians)), std::abs(std::cos(radians)));
    // Rows count downwards.
    const auto row = [&](std::int64_t i) {
        return std::llround(static_cast<double>(-i) * std::sin(radians) / major);
    };
    const auto column = [&](std::int64_t i) {
        return std::llround(static_cast<double>(i) * std::cos(radians) / major);
    };

    const std::int64_t reach = length / 2;
    const Shape shape{2 * std::abs(row(reach)) + 1, 2 * std::abs(column(reach)) + 1};
    check_size(shape);
    Array result(DType::boolean, shape);
    bool* is_member = result.writable_host_data<bool>();
    std::fill_n(is_member, result.size(), false);
    for (std::int64_t i = -reach; i < length - reach; ++i) {
        is_member[(shape[0] / 2 + row(i)) * shape[1] + shape[1] / 2 + column(i)] = true;
    }
    return result;
}

}  // namespace pinion
