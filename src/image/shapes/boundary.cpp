#include "image/shapes/boundary.hpp"

#include <bit>
#include <cmath>

#include "array/bins/sum_by_key.hpp"
#include "array/operations/elementwise.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "image/shapes/framed.hpp"

namespace pinion {
namespace {

Array total_weights(const Array& owners, std::int64_t count, const Array& patterns,
                    const std::vector<double>& weights) {
    const Array table = vector_of(weights);
    return narrow(sum_by_key(owners, elements_at(table, patterns), count + 1), 0, 1, count);
}

// What a pixel adds to the path, by how many of its neighbours on that path are above or below it,
// beside it, and at its corners. These are the cases of Benkrid and Crookes.
double path_length(int upright, int level, int slanted, const std::vector<double>& spacing) {
    const int straight = upright + level;
    const double step = (upright * spacing[0] + level * spacing[1]) / std::max(straight, 1);
    const double diagonal = std::hypot(spacing[0], spacing[1]);
    if ((straight == 2 || straight == 3) && slanted <= 2) {
        return step;
    }
    if ((straight == 0 && slanted == 2) || (straight == 1 && slanted == 3)) {
        return diagonal;
    }
    return straight == 1 && (slanted == 1 || slanted == 2) ? (step + diagonal) / 2 : 0;
}

}  // namespace

Array traced_perimeters(const Array& labels, std::int64_t count,
                        const std::vector<double>& spacing) {
    const Framed framed(labels);
    const std::int64_t row = framed.strides()[0];
    const Array pixels = framed.ahead(0);
    const Array is_inner = pixels == framed.ahead(-row) && pixels == framed.ahead(row) &&
                           pixels == framed.ahead(-1) && pixels == framed.ahead(1);
    // The margins leave room for a step from any pixel.
    const Array paths = pad(where(is_inner, 0, pixels), {row + 1}, {row + 1}, Border::constant, 0);
    evaluate(paths);
    const Array places = find_nonzero(paths);
    const Array owners = elements_at(paths, places);
    evaluate(owners);

    const auto neighbours = [&](std::int64_t step) {
        return cast(elements_at(paths, places - step) == owners, DType::int64) +
               cast(elements_at(paths, places + step) == owners, DType::int64);
    };
    const Array patterns =
        neighbours(row) + 3 * neighbours(1) + 9 * (neighbours(row - 1) + neighbours(row + 1));
    constexpr int pattern_count = 3 * 3 * 5;
    std::vector<double> weights(pattern_count);
    for (int pattern = 0; pattern < pattern_count; ++pattern) {
        weights[pattern] = path_length(pattern % 3, pattern / 3 % 3, pattern / 9, spacing);
    }
    return total_weights(owners, count, patterns, weights);
}

Array total_over_cells(const Array& labels, std::int64_t count, std::vector<double> weights) {
    const Framed framed(labels);
    std::vector<Array> corners;
    Array is_mixed(Scalar(false));
    for (std::size_t corner = 0; corner < std::size_t{1} << labels.rank(); ++corner) {
        std::int64_t places = -framed.diagonal();
        for (std::size_t axis = 0; axis < labels.rank(); ++axis) {
            places += (corner >> axis & 1) != 0 ? framed.strides()[axis] : 0;
        }
        corners.push_back(framed.ahead(places));
        if (corner > 0) {
            is_mixed = is_mixed || corners.back() != corners.front();
        }
    }
    const Array cells = find_nonzero(is_mixed);
    for (Array& corner : corners) {
        corner = elements_at(corner, cells);
    }
    evaluate(corners);

    // An object gets a part of a cell's weight for each corner that it has there.
    for (std::size_t pattern = 1; pattern < weights.size(); ++pattern) {
        weights[pattern] /= std::popcount(pattern);
    }
    Array total = 0.0;
    for (const Array& owners : corners) {
        Array patterns = 0;
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            patterns = patterns + where(corners[corner] == owners, 1 << corner, 0);
        }
        total = total + total_weights(owners, count, patterns, weights);
    }
    return total;
}

}  // namespace pinion
