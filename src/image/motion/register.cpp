#include "image/motion/register.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "array/core/placement.hpp"
#include "array/linalg/product.hpp"
#include "array/linalg/solve.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "base/bounds.hpp"
#include "image/geometry/transforms.hpp"
#include "image/image.hpp"
#include "image/motion/brightness.hpp"
#include "image/motion/pyramid.hpp"
#include "image/motion/shift.hpp"

namespace pinion {
namespace {

/// An affine map in 2 or 3 dimensions, as a matrix with one more row and column.
class Motion {
public:
    /// A multiple of the identity.
    Motion(std::size_t rank, double diagonal) : rank_(rank) {
        for (std::size_t i = 0; i <= rank; ++i) {
            cells_[i][i] = diagonal;
        }
    }

    double& operator()(std::size_t row, std::size_t column) { return cells_[row][column]; }
    double operator()(std::size_t row, std::size_t column) const { return cells_[row][column]; }

    Motion operator*(const Motion& other) const {
        return by_cells([&](std::size_t i, std::size_t j) {
            double sum = 0;
            for (std::size_t k = 0; k <= rank_; ++k) {
                sum += cells_[i][k] * other(k, j);
            }
            return sum;
        });
    }

    Motion plus(double factor, const Motion& other) const {
        return by_cells(
            [&](std::size_t i, std::size_t j) { return cells_[i][j] + factor * other(i, j); });
    }

    /// For small cells. It turns a sum of a model's generators into a motion of that model.
    Motion exponential() const {
        Motion sum(rank_, 1);
        for (int term = 16; term > 0; --term) {
            sum = Motion(rank_, 1).plus(1.0 / term, *this * sum);
        }
        return sum;
    }

    /// Of a map that only scales and shifts each axis.
    Motion undone() const {
        Motion back(rank_, 1);
        for (std::size_t i = 0; i < rank_; ++i) {
            back(i, i) = 1 / cells_[i][i];
            back(i, rank_) = -cells_[i][rank_] / cells_[i][i];
        }
        return back;
    }

    Array matrix() const {
        const auto extent = static_cast<std::int64_t>(rank_) + 1;
        const Array all = from_memory(cells_.data(), DType::float64, {4, 4});
        return narrow(narrow(all, 0, 0, extent), 1, 0, extent);
    }

private:
    template <class Cell>
    Motion by_cells(const Cell& cell) const {
        Motion result(rank_, 0);
        for (std::size_t i = 0; i <= rank_; ++i) {
            for (std::size_t j = 0; j <= rank_; ++j) {
                result(i, j) = cell(i, j);
            }
        }
        return result;
    }

    std::size_t rank_;
    std::array<std::array<double, 4>, 4> cells_{};
};

Motion turning(std::size_t rank, std::size_t from, std::size_t to) {
    Motion generator(rank, 0);
    generator(to, from) = 1;
    generator(from, to) = -1;
    return generator;
}

// The ways in which a model may start to move.
std::vector<Motion> generators_of(MotionModel model, std::size_t rank) {
    std::vector<Motion> generators;
    for (std::size_t i = 0; i < rank; ++i) {
        generators.emplace_back(rank, 0)(i, rank) = 1;
        for (std::size_t j = 0; j < rank && model != MotionModel::shift; ++j) {
            if (model == MotionModel::affine) {
                generators.emplace_back(rank, 0)(i, j) = 1;
            } else if (j < i) {
                generators.push_back(turning(rank, i, j));
            }
        }
    }
    if (model == MotionModel::similarity) {
        generators.emplace_back(rank, 1)(rank, rank) = 0;
    }
    return generators;
}

// From an image's indices to a space that has its centre at 0, and true angles.
Motion centred_space(const Shape& shape, const std::vector<double>& spacing, double unit) {
    Motion map(shape.size(), 1);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        map(axis, axis) = spacing[axis] / unit;
        map(axis, shape.size()) = -map(axis, axis) * static_cast<double>(shape[axis] - 1) / 2;
    }
    return map;
}

/// The centred spaces of both images, in which the reference reaches from -1 to 1 at most. Motions
/// go from the reference's to the image's, and so hold at every level.
struct Spaces {
    Motion image;
    Motion reference;
};

/// Fits a motion at one level of the pyramid.
class Matcher {
public:
    Matcher(const PyramidLevel& level, const Spaces& spaces, std::vector<Motion> generators)
        : level_(level),
          rank_(level.steps.size()),
          to_image_((spaces.image * enlargement()).undone()),
          from_reference_(spaces.reference * enlargement()),
          generators_(std::move(generators)),
          terms_(terms()) {}

    /// After the whole shift that suits it best.
    Motion shifted(const Motion& motion) const {
        const std::vector<double> shift = whole_shift(moved(motion), level_.reference);
        Motion step(rank_, 1);
        for (std::size_t axis = 0; axis < rank_; ++axis) {
            step(axis, rank_) = shift[axis] * from_reference_(axis, axis);
        }
        return motion * step;
    }

    /// Pearson's, where both have samples. It is -1 if they share too little to tell.
    double correlation(const Motion& motion) const {
        const Array samples = cast(flat(moved(motion)), DType::float64);
        const Array rows = stack(std::array{layer(terms_, 0, 0), layer(terms_, 0, 1), samples});
        const Array products = shared_products(rows);
        const auto* const sum = products.host_data<double>();
        const auto covariance = [&](int i, int j) {
            return sum[3 * i + j] - sum[i] * sum[j] / sum[0];
        };
        const double found = covariance(1, 2) / std::sqrt(covariance(1, 1) * covariance(2, 2));
        const auto pixels = static_cast<double>(std::min(level_.image.size(), samples.size()));
        return sum[0] >= least_overlap * pixels && std::isfinite(found) ? found : -1;
    }

    /// By Gauss and Newton's method. Its steps are shortened once they swing to and fro.
    Motion refined(Motion motion) const {
        const double pixel = finest_pixel();
        std::vector<double> previous(generators_.size());
        double pace = 1;
        for (int round = 0; round < most_rounds; ++round) {
            const std::vector<double> error = error_of(motion);
            const double size = std::sqrt(inner(error, error));
            if (!std::isfinite(size)) {
                break;
            }
            if (inner(error, previous) < -0.5 * inner(previous, previous)) {
                pace /= 2;
            }
            Motion step(rank_, 0);
            for (std::size_t i = 0; i < error.size(); ++i) {
                step = step.plus(-error[i] * std::min(pace, longest_step / size), generators_[i]);
            }
            motion = motion * step.exponential();
            previous = error;
            if (pace * size < settled * pixel) {
                break;
            }
        }
        return motion;
    }

private:
    static constexpr int most_rounds = 50;
    static constexpr double settled = 0.002;
    static constexpr double longest_step = 0.25;
    static constexpr double least_overlap = 0.15;

    static double inner(const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    }

    // The sums of the products of each two rows, over the columns that have no NaN. On the host.
    static Array shared_products(const Array& rows) {
        const Array is_shared = reduce(Reduction::all, apply(op::is_finite, rows), {0});
        const Array shared = where(is_shared, rows, 0);
        evaluate(shared);
        return to_host(matrix_product(shared, swap_axes(shared, 0, 1)));
    }

    Motion enlargement() const {
        Motion map(rank_, 1);
        for (std::size_t axis = 0; axis < rank_; ++axis) {
            map(axis, axis) = level_.steps[axis];
        }
        return map;
    }

    double finest_pixel() const {
        double finest = from_reference_(0, 0);
        for (std::size_t axis = 1; axis < rank_; ++axis) {
            finest = std::min(finest, from_reference_(axis, axis));
        }
        return finest;
    }

    Array moved(const Motion& motion) const {
        return affine(level_.image, (to_image_ * motion * from_reference_).matrix(), {0},
                      level_.reference.shape(),
                      {1, {Border::constant, std::nan("")}, DType::float32});
    }

    // A row of ones, the reference, and how it changes under each generator.
    Array terms() const {
        const Array reference = cast(level_.reference, DType::float64);
        const Shape& shape = reference.shape();
        std::vector<Array> slopes;
        std::vector<Array> places;
        for (std::size_t axis = 0; axis < rank_; ++axis) {
            Dims margins = Dims::filled(rank_, 0);
            margins[axis] = 1;
            const Array wide = pad(reference, margins, margins, Border::constant, std::nan(""));
            const double pixel = from_reference_(axis, axis);
            slopes.push_back(
                (narrow(wide, axis, 2, shape[axis]) - narrow(wide, axis, 0, shape[axis])) /
                (2 * pixel));
            places.push_back(grid(shape, axis) * pixel + from_reference_(axis, rank_));
        }
        evaluate(slopes);
        places.emplace_back(1.0);

        std::vector<Array> rows{full(Scalar(1.0), {reference.size()}), flat(reference)};
        for (const Motion& generator : generators_) {
            Array change = 0.0;
            for (std::size_t i = 0; i < rank_; ++i) {
                for (std::size_t j = 0; j <= rank_; ++j) {
                    if (generator(i, j) != 0) {
                        change = change + generator(i, j) * slopes[i] * places[j];
                    }
                }
            }
            rows.push_back(flat(change));
        }
        Array all = stack(rows);
        evaluate(all);
        return all;
    }

    // How much of each generator the moved image has too much. Least squares explain it by the
    // terms, of which the first two take up its brightness and its contrast.
    std::vector<double> error_of(const Motion& motion) const {
        const std::int64_t count = terms_.extent(0);
        const Array samples = cast(flat(moved(motion)), DType::float64);
        const Array products =
            narrow(shared_products(concatenate(terms_, samples, 0)), 0, 0, count);
        const Array weights = dense_on_host(solve(
            narrow(products, 1, 0, count), layer(products, 1, count), IfSingular::least_norm));
        const auto* const weight = weights.host_data<double>();
        std::vector<double> error;
        for (std::int64_t i = 2; i < count; ++i) {
            error.push_back(weight[i] / weight[1]);
        }
        return error;
    }

    const PyramidLevel& level_;
    std::size_t rank_;
    Motion to_image_;
    Motion from_reference_;
    std::vector<Motion> generators_;
    Array terms_;
};

// Tries turns all round, each with its best shift, and refines the likeliest.
Motion search_turns(const Matcher& matcher, std::size_t rank, bool may_turn) {
    constexpr int turns = 48;
    constexpr std::size_t finalists = 4;
    const Motion unturned = matcher.refined(matcher.shifted(Motion(rank, 1)));
    if (!may_turn) {
        return unturned;
    }
    const Motion notch = Motion(rank, 0)
                             .plus(2 * std::numbers::pi / turns, turning(rank, rank - 2, rank - 1))
                             .exponential();
    std::vector<std::pair<double, Motion>> trials;
    Motion turn = notch;
    for (int i = 1; i < turns; ++i, turn = turn * notch) {
        const Motion trial = matcher.shifted(turn);
        trials.emplace_back(matcher.correlation(trial), trial);
    }
    std::stable_sort(trials.begin(), trials.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });

    // A picture with symmetry fits in several ways, so a turn must be clearly better than none.
    Motion best = unturned;
    double least_misfit = 0.8 * (1 - matcher.correlation(unturned)) - 1e-3;
    for (const auto& trial : std::span(trials).first(finalists)) {
        const Motion motion = matcher.refined(trial.second);
        if (const double misfit = 1 - matcher.correlation(motion); misfit < least_misfit) {
            best = motion;
            least_misfit = misfit;
        }
    }
    return best;
}

Motion given_motion(const Array& matrix, std::size_t rank) {
    const auto extent = static_cast<std::int64_t>(rank) + 1;
    if (matrix.shape() != Shape{extent, extent}) {
        throw Error({"VALUE", "SHAPE"}, "the start must be a matrix of shape {0}x{0}, not {1}",
                    extent, describe(matrix.shape()));
    }
    const Array cells = dense_on_host(cast(matrix, DType::float64));
    if (any_of(!apply(op::is_finite, cells))) {
        throw Error({"VALUE", "RANGE"}, "the start must be finite");
    }
    Motion motion(rank, 1);
    for (std::size_t i = 0; i < rank * (rank + 1); ++i) {
        motion(i / (rank + 1), i % (rank + 1)) = cells.host_data<double>()[i];
    }
    return motion;
}

Array brightness_to_register(const Array& image, std::string_view what) {
    check_image(image);
    const Shape shape = spatial_shape(image);
    if (shape.size() < 2 || shape.size() > 3 || *std::min_element(shape.begin(), shape.end()) < 4) {
        throw Error({"VALUE", "SHAPE"},
                    "the {} must be 2-D or 3-D, with 4 pixels or more each way, but has shape {}",
                    what, describe(shape));
    }
    const std::optional<Array> brightness = brightness_to_match(image);
    if (!brightness) {
        throw Error({"VALUE", "RANGE"}, "can't register: the {} is blank", what);
    }
    return *brightness;
}

}  // namespace

Array register_image(const Array& image, const Array& reference, MotionModel model,
                     const std::vector<double>& spacing, const std::optional<Array>& start,
                     double min_correlation) {
    check_between("min_correlation", min_correlation, -1, 1);
    const bool shares_mark = image.rank() == reference.rank();
    Array moving = brightness_to_register(image, "image");
    Array fixed = brightness_to_register(
        shares_mark && image.has_channels() ? reference.with_channels_of(image) : reference,
        "reference");
    const std::size_t rank = moving.rank();
    if (fixed.rank() != rank) {
        throw Error({"VALUE", "SHAPE"}, "can't register a {}-D image to a {}-D reference", rank,
                    fixed.rank());
    }
    const std::vector<double> steps = pixel_spacing(spacing, fixed);
    double unit = 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        unit = std::max(unit, steps[axis] * static_cast<double>(fixed.extent(axis)) / 2);
    }
    const Spaces spaces{centred_space(moving.shape(), steps, unit),
                        centred_space(fixed.shape(), steps, unit)};
    std::optional<Motion> motion;
    if (start) {
        motion = spaces.image * given_motion(*start, rank) * spaces.reference.undone();
    }

    leave_out_fixed_pixels(moving, fixed);
    double correlation = -1;
    for (const PyramidLevel& level : matching_pyramid(moving, fixed, steps)) {
        if (!motion) {
            // With fewer ways to move, a wrong turn cannot be bent to fit.
            const Matcher stiff(level, spaces,
                                generators_of(std::min(model, MotionModel::similarity), rank));
            motion = search_turns(stiff, rank, model != MotionModel::shift);
        }
        const Matcher matcher(level, spaces, generators_of(model, rank));
        motion = matcher.refined(*motion);
        correlation = matcher.correlation(*motion);
    }
    if (correlation < min_correlation) {
        throw Error({"ARITH", "CONVERGENCE"},
                    "found no match: at best the images correlate by {:.2f}, which is below "
                    "min_correlation={}; if they show one scene, give a rough matrix as start=",
                    correlation, min_correlation);
    }
    return copy((spaces.image.undone() * *motion * spaces.reference).matrix());
}

}  // namespace pinion
