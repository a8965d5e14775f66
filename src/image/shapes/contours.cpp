#include "image/shapes/contours.hpp"

#include <algorithm>
#include <cmath>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/statistics.hpp"
#include "array/scan/compact.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "image/checks.hpp"
#include "image/image.hpp"
#include "image/shapes/square_cuts.hpp"

namespace pinion {
namespace {

/// The row and the column of each corner of a square of pixels, in order round it.
constexpr std::array<std::array<std::int64_t, 2>, 4> square_corners{
    {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

/// The squares that the level passes through, on the host.
struct CrossedSquares {
    /// The flat position of each one's first pixel, in rising order.
    Array places;
    /// Four for each.
    Array samples;
    Array are_above;
};

CrossedSquares crossed_squares(const Array& image, double level) {
    const std::int64_t width = image.extent(1);
    Array above = 0;
    Array is_whole(Scalar(true));
    Dims steps;
    for (const auto& [row, column] : square_corners) {
        const Array corner =
            narrow(narrow(image, 0, row, image.extent(0) - 1), 1, column, width - 1);
        above = above + cast(corner > level, DType::int8);
        is_whole = is_whole && apply(op::is_finite, corner);
        steps.push_back(row * width + column);
    }
    const Array found = find_nonzero(is_whole && above > 0 && above < 4);
    const Array places = found + found / (width - 1);
    const Array samples = elements_at(flat(image), insert_axis(places, 1) + vector_of(steps));
    evaluate(std::array{places, samples});
    return {dense_on_host(places), dense_on_host(cast(samples, DType::float64)),
            dense_on_host(samples > level)};
}

/// Cuts each square, and joins the cuts into lines.
class Tracer {
public:
    Tracer(const Array& image, double level, bool joins_corners)
        : squares_(crossed_squares(image, level)),
          samples_(squares_.samples.host_data<double>()),
          level_(level),
          width_(image.extent(1)) {
        const auto* const places = squares_.places.host_data<std::int64_t>();
        const auto* const are_above = squares_.are_above.host_data<bool>();
        for (std::int64_t square = 0, count = squares_.places.size(); square < count; ++square) {
            // To join the corners above the level is to cut off those below it.
            std::array<bool, 4> is_inside{};
            std::transform(are_above + 4 * square, are_above + 4 * square + 4, is_inside.begin(),
                           [&](bool is_above) { return is_above != joins_corners; });
            for_each_cut(is_inside, [&](std::size_t from, std::size_t to) {
                cuts_.push_back(
                    {places[square], square, joins_corners ? to : from, joins_corners ? from : to});
            });
        }
        link();
    }

    /// In the order of their first squares.
    std::vector<Array> lines() {
        std::vector<Array> found;
        for (Cut& cut : cuts_) {
            if (cut.is_traced) {
                continue;
            }
            const std::vector<Point> points = trace_from(start_of(cut));
            if (points.size() > 1) {
                found.push_back(
                    from_memory(points.data(), DType::float64, {std::ssize(points), 2}));
            }
        }
        return found;
    }

private:
    using Point = std::array<double, 2>;

    struct Cut {
        std::int64_t place;
        std::int64_t square;
        /// Sides of the square.
        std::size_t from;
        std::size_t to;
        Cut* previous = nullptr;
        Cut* next = nullptr;
        bool is_traced = false;
    };

    void link() {
        const std::array<std::int64_t, 4> beyond_side{-1, width_, 1, -width_};
        for (Cut& cut : cuts_) {
            const std::int64_t place = cut.place + beyond_side[cut.to];
            auto other = std::partition_point(cuts_.begin(), cuts_.end(),
                                              [&](const Cut& each) { return each.place < place; });
            for (; other != cuts_.end() && other->place == place; ++other) {
                if (other->from == (cut.to + 2) % 4) {
                    cut.next = &*other;
                    other->previous = &cut;
                }
            }
        }
    }

    // A closed line starts as it leaves its last square.
    static Cut* start_of(Cut& member) {
        Cut* last = &member;
        for (Cut* cut = &member; cut->previous != &member; cut = cut->previous) {
            if (cut->previous == nullptr) {
                return cut;
            }
            last = std::max(last, cut->previous);
        }
        return last->next;
    }

    // Where a sample equals the level, several cuts end at one point.
    std::vector<Point> trace_from(Cut* start) {
        std::vector<Point> points{crossing(*start, start->from)};
        for (Cut* cut = start; cut != nullptr && !cut->is_traced; cut = cut->next) {
            cut->is_traced = true;
            points.push_back(crossing(*cut, cut->to));
        }
        points.erase(std::unique(points.begin(), points.end()), points.end());
        return points;
    }

    // From the side's upper or left end, so that the two squares which share it agree exactly.
    Point crossing(const Cut& cut, std::size_t side) const {
        const std::size_t near = side < 2 ? side : (side + 1) % 4;
        const std::size_t far = side < 2 ? side + 1 : side;
        const double from = samples_[4 * cut.square + near] / 2;
        const double to = samples_[4 * cut.square + far] / 2;
        const std::int64_t row = cut.place / width_ + square_corners[near][0];
        const std::int64_t column = cut.place % width_ + square_corners[near][1];
        Point point{static_cast<double>(row), static_cast<double>(column)};
        point[side % 2] += from == to ? 0.5 : std::clamp((level_ / 2 - from) / (to - from), 0., 1.);
        return point;
    }

    CrossedSquares squares_;
    const double* samples_;
    double level_;
    std::int64_t width_;
    std::vector<Cut> cuts_;
};

double middle_level(const Array& image) {
    const Extremes range = finite_extremes(cast(image, working_type(image.type())), {0, 1});
    return range.least.item().as<double>() / 2 + range.greatest.item().as<double>() / 2;
}

}  // namespace

std::vector<Array> find_contours(const Array& image, std::optional<double> level,
                                 std::int64_t connectivity) {
    check_one_picture(image, "find_contours");
    check_connectivity(connectivity, image);
    if (std::isnan(level.value_or(0))) {
        throw Error({"VALUE", "RANGE"}, "the level of contours cannot be NaN");
    }
    if (image.extent(0) < 2 || image.extent(1) < 2) {
        return {};
    }
    evaluate(image);
    return Tracer(image, level ? *level : middle_level(image), connectivity == 2).lines();
}

}  // namespace pinion
