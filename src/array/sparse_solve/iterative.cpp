#include "array/sparse_solve/iterative.hpp"

#include <cmath>
#include <vector>

#include "array/core/placement.hpp"
#include "array/linalg/length.hpp"
#include "array/linalg/product.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/multiply.hpp"
#include "array/sparse/parts.hpp"
#include "array/sparse/support.hpp"
#include "array/sparse_solve/checks.hpp"
#include "base/bounds.hpp"

namespace pinion {
namespace {

constexpr std::array<std::string_view, 3> method_names{"cg", "bicgstab", "gmres"};

// Equations on flat vectors of one type.
struct System {
    LinearMap multiply;
    LinearMap precondition;
    /// What the preconditioner multiplies by, if that is all it does.
    std::optional<Array> weights;
    bool is_function = false;
};

// Solves in rounds. Each starts from the true residual, scaled to 1. So neither the drift of a
// method's own residual nor the units of `b` matter, and a breakdown is only a restart.
class Solver {
public:
    Solver(IterativeMethod method, const System& system, const IterationOptions& options, Array b)
        : method_(method), system_(system), b_(std::move(b)) {
        const std::int64_t n = b_.size();
        tolerance_ = options.tolerance.value_or(needs_float64(b_.type()) ? 1e-8 : 1e-4);
        most_steps_ = options.most_steps.value_or(std::clamp<std::int64_t>(10 * n, 1000, 100'000));
        // A short basis is only to save time and memory, and a long one converges more surely.
        const std::int64_t affordable = (std::int64_t{1} << 18) / std::max<std::int64_t>(n, 1);
        restart_ = std::min(options.restart.value_or(std::max<std::int64_t>(affordable, 30)), n);
    }

    Array solve(const std::optional<Array>& guess) {
        Array x = full(Scalar(b_.type()), b_.shape());
        const Sizes whole = sizes_of(b_);
        if (whole.plain == 0) {
            return x;
        }
        x = guess.value_or(x);
        Array residual = guess ? b_ - system_.multiply(x) : b_;
        if (method_ == IterativeMethod::cg) {
            check_symmetry(residual);
        }
        while (true) {
            const Sizes left = sizes_of(residual);
            const double error = left.plain / whole.plain;
            // A few equations in much larger units, such as penalties, would hide all the others.
            const double excess =
                std::max(error, left.weighted / whole.weighted / 100) / tolerance_;
            const bool is_stuck = !makes_progress(excess);
            if (excess <= 1 || (is_stuck && error <= tolerance_)) {
                return x;
            }
            if (is_stuck || steps_ >= most_steps_) {
                throw failure(error, is_stuck);
            }
            const double goal = std::clamp(1 / excess, limits_of(b_.type()).epsilon, 0.25);
            x = x + left.plain * correction(residual / left.plain, goal);
            residual = b_ - system_.multiply(x);
        }
    }

private:
    struct Sizes {
        double plain;
        double weighted;
    };

    Sizes sizes_of(const Array& vector) const {
        evaluate(vector);
        const double plain = vector_length(vector);
        return {plain, system_.weights ? vector_length(vector * *system_.weights) : plain};
    }

    bool makes_progress(double excess) {
        constexpr int most_idle_rounds = 3;
        idle_rounds_ = excess < 0.999 * least_excess_ ? 0 : idle_rounds_ + 1;
        least_excess_ = std::min(least_excess_, excess);
        return idle_rounds_ < most_idle_rounds && std::isfinite(excess);
    }

    Array correction(const Array& residual, double goal) {
        Round round{system_.multiply, system_.precondition, residual, goal, most_steps_ - steps_};
        if (method_ == IterativeMethod::gmres) {
            round.most_steps = std::min(round.most_steps, restart_);
        }
        constexpr std::array rounds{conjugate_gradient_round, bicgstab_round, gmres_round};
        const Outcome outcome = rounds[static_cast<std::size_t>(method_)](round);
        steps_ += outcome.steps;
        return outcome.x;
    }

    // Compares u' * (a * v) with (a * u)' * v. A function need be symmetric only where it will be
    // used: a stencil may read a border that it keeps at zero.
    void check_symmetry(const Array& residual) const {
        const auto probe = [&](const Array& reached, std::int64_t seed) {
            const Array all = scattered_numbers(b_, seed);
            return system_.is_function ? where(reached != 0, all, 0) : all;
        };
        const Array u = probe(residual, 0x5851'F42D'4C95'7F2D);
        const Array image = system_.multiply(u);
        const Array v = probe(image, 0x2545'F491'4F6C'DD1D);
        const Array first = conjugate(u) * system_.multiply(v);
        const Array second = conjugate(image) * v;
        const Array gap = apply(op::abs, reduce(Reduction::sum, first - second, {0}));
        const Array scale = norm(first, {0}, 2) + norm(second, {0}, 2);
        const double allowed = std::max(std::sqrt(limits_of(b_.type()).epsilon), tolerance_ / 100);
        if ((gap > allowed * scale).item().as<bool>()) {
            throw Error({"ARITH", "ASYMMETRIC"},
                        "the matrix is not {}: cg needs one that is, and bicgstab and gmres do not",
                        is_complex(b_.type()) ? "Hermitian" : "symmetric");
        }
    }

    Error failure(double error, bool is_stuck) const {
        std::string_view advice = "raise max_steps, or use \\ or another method";
        if (!std::isfinite(error)) {
            advice = "a product gave NaN or Inf";
        } else if (is_stuck && error < std::sqrt(limits_of(b_.type()).epsilon) * 100) {
            advice = needs_float64(b_.type())
                         ? "it has stopped falling, so raise the tolerance, or use \\"
                         : "it has stopped falling, so raise the tolerance, or use float64";
        } else if (is_stuck) {
            advice =
                "it has stopped falling, so the matrix may be singular, or need \\ or another "
                "method";
        }
        return Error({"ARITH", "CONVERGENCE"},
                     "{} did not converge: after {} steps the relative residual is {:.3g}, and the "
                     "tolerance {:g}; {}",
                     method_names[static_cast<std::size_t>(method_)], steps_, error, tolerance_,
                     advice);
    }

    IterativeMethod method_;
    const System& system_;
    Array b_;
    double tolerance_;
    std::int64_t most_steps_;
    std::int64_t restart_;
    std::int64_t steps_ = 0;
    double least_excess_ = std::numeric_limits<double>::infinity();
    int idle_rounds_ = 0;
};

Array as_unknowns(std::string_view what, const Array& array, const Shape& shape, DType type) {
    if (array.shape() != shape) {
        throw Error({"VALUE", "SHAPE"}, "{} has shape {}, but the unknowns have shape {}", what,
                    describe(array.shape()), describe(shape));
    }
    return flat(cast(array, type)).with_mark(Mark::none);
}

// A user's function on arrays like `unknowns`, as one on flat vectors.
LinearMap on_vectors(std::string_view what, const LinearMap& function, const Array& unknowns) {
    return [what, &function, shape = unknowns.shape(), mark = unknowns.mark()](const Array& x) {
        return as_unknowns(what, function(reshape(x, shape).with_mark(mark)), shape, x.type());
    };
}

const Array* elements_of(const Coefficients& a) {
    const auto* sparse = std::get_if<SparseMatrix>(&a);
    return sparse != nullptr ? &sparse->values() : std::get_if<Array>(&a);
}

void check_matrix(const Coefficients& a, const Array& b) {
    const auto* sparse = std::get_if<SparseMatrix>(&a);
    const Shape& shape = sparse != nullptr ? sparse->shape() : std::get<Array>(a).shape();
    if (shape.size() != 2 || shape[0] != shape[1]) {
        throw Error({"VALUE", "SHAPE"}, "expected a square matrix but got shape {}",
                    describe(shape));
    }
    check_right_side(shape, b);
    check_finite("the matrix", *elements_of(a));
}

DType type_of_unknowns(const Coefficients& a, const Array& b, const std::optional<Array>& guess) {
    DType type = guess ? promote(b.type(), guess->type()) : b.type();
    if (const Array* elements = elements_of(a)) {
        return sparse_type(promote(type, elements->type()));
    }
    // Only a function's result tells whether it is complex.
    type = sparse_type(type);
    const Array zeros = full(Scalar(type), b.shape()).with_mark(b.mark());
    const Array image = std::get<LinearMap>(a)(zeros);
    check_finite("the function's result for zeros", image);
    if (any_of(image != 0)) {
        throw Error({"VALUE", "FUNCTION"},
                    "the function is not linear: it must give zeros for zeros, so move its "
                    "constant part into b");
    }
    return promote(type, image.type());
}

LinearMap multiplier(const Coefficients& a, const Array& unknowns) {
    if (const auto* function = std::get_if<LinearMap>(&a)) {
        return on_vectors("the function's result", *function, unknowns);
    }
    if (const auto* sparse = std::get_if<SparseMatrix>(&a)) {
        const SparseMatrix matrix = to_sparse(*sparse, unknowns.type());
        // So all the steps multiply in one way, and share their kernels.
        matrix.note_product();
        return [matrix](const Array& x) { return matrix_product(matrix, x); };
    }
    const Array elements = cast(std::get<Array>(a), unknowns.type());
    evaluate(elements);
    return [elements](const Array& x) { return matrix_product(elements, x).with_mark(Mark::none); };
}

Array own_diagonal(const Coefficients& a) {
    if (elements_of(a) == nullptr) {
        throw Error({"USAGE"}, "a function has no diagonal: give that as the preconditioner");
    }
    const auto* sparse = std::get_if<SparseMatrix>(&a);
    return sparse != nullptr ? diagonal(*sparse, 0)
                             : diagonal(std::get<Array>(a).with_mark(Mark::none), 0);
}

// Zeros on the diagonal are left alone.
Array reciprocals(IterativeMethod method, const Array& divisors) {
    check_finite("the preconditioner", divisors);
    const Array kept = method == IterativeMethod::cg ? apply(op::real, divisors) : divisors;
    if (method == IterativeMethod::cg && any_of(kept < 0)) {
        throw not_positive_definite();
    }
    Array weights = where(kept == 0, 1, 1 / kept);
    evaluate(weights);
    return weights;
}

// `unknowns` has the shape, type and mark of those of one system.
System system_for(IterativeMethod method, const Coefficients& a, const Array& unknowns,
                  const IterationOptions& options) {
    System system{[multiply = multiplier(a, unknowns), &options](const Array& x) {
                      options.poll();
                      return multiply(x);
                  },
                  std::identity(), std::nullopt, elements_of(a) == nullptr};
    const Preconditioner& given = options.preconditioner;
    if (const auto* function = std::get_if<LinearMap>(&given)) {
        system.precondition = on_vectors("the preconditioner's result", *function, unknowns);
    } else if (!std::holds_alternative<std::monostate>(given)) {
        const auto* divisors = std::get_if<Array>(&given);
        system.weights = reciprocals(
            method, as_unknowns("the preconditioner", divisors ? *divisors : own_diagonal(a),
                                unknowns.shape(), unknowns.type()));
        system.precondition = [weights = *system.weights](const Array& r) { return weights * r; };
    }
    return system;
}

void check_options(const IterationOptions& options) {
    if (options.tolerance && !(*options.tolerance > 0 && *options.tolerance < 1)) {
        throw Error({"VALUE", "RANGE"}, "bad tolerance \"{}\": must be above 0 and below 1",
                    *options.tolerance);
    }
    check_at_least("max_steps", options.most_steps.value_or(1), 1);
    check_at_least("restart", options.restart.value_or(1), 1);
    if (options.guess) {
        check_finite("the guess", *options.guess);
    }
}

}  // namespace

Array solve_by_iteration(IterativeMethod method, const Coefficients& a, const Array& b,
                         const IterationOptions& options) {
    check_options(options);
    check_finite("b", b);
    const bool is_matrix = elements_of(a) != nullptr;
    if (is_matrix) {
        check_matrix(a, b);
    }
    Array sides = cast(b, type_of_unknowns(a, b, options.guess));
    if (b.size() == 0) {
        return sides;
    }
    // Either is a table with a column for each system.
    const Shape table{is_matrix ? b.extent(0) : b.size(), is_matrix ? b.size() / b.extent(0) : 1};
    const auto column = [&](std::string_view what, const Array& array, std::int64_t k) {
        return layer(reshape(as_unknowns(what, array, b.shape(), sides.type()), table), 1, k);
    };
    const System system = system_for(method, a, is_matrix ? column("b", sides, 0) : sides, options);
    std::vector<Array> solutions;
    for (std::int64_t k = 0; k < table[1]; ++k) {
        const std::optional<Array> guess =
            options.guess ? std::optional(column("the guess", *options.guess, k)) : std::nullopt;
        solutions.push_back(Solver(method, system, options, column("b", sides, k)).solve(guess));
    }
    const Array all = table[1] == 1 ? solutions.front() : swap_axes(stack(solutions), 0, 1);
    return reshape(all, b.shape()).with_mark(b.mark());
}

}  // namespace pinion
