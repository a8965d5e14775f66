#pragma once

// Linear equations by iteration. A result always has the true residual that was asked for.

#include <optional>
#include <variant>

#include "array/sparse/matrix.hpp"
#include "array/sparse_solve/krylov.hpp"

namespace pinion {

enum class IterativeMethod : std::uint8_t { cg, bicgstab, gmres };

/// A matrix, or a function that multiplies by one. That takes and gives arrays of the shape of `b`.
using Coefficients = std::variant<SparseMatrix, Array, LinearMap>;

struct OwnDiagonal {};
/// Nothing; the matrix's diagonal; an array to divide by; or a function that is roughly the
/// inverse.
using Preconditioner = std::variant<std::monostate, OwnDiagonal, Array, LinearMap>;

struct IterationOptions {
    Preconditioner preconditioner;
    /// The most that `norm(b - a * x)` may be, as a fraction of `norm(b)`.
    std::optional<double> tolerance;
    std::optional<std::int64_t> most_steps;
    std::optional<Array> guess;
    /// How many steps of GMRES make a round.
    std::optional<std::int64_t> restart;
    /// Called at each product. It may throw, to stop the work.
    std::function<void()> poll;
};

/// The `x` with `a * x = b`. For a matrix, each column of `b` is a system of its own.
Array solve_by_iteration(IterativeMethod method, const Coefficients& a, const Array& b,
                         const IterationOptions& options);

}  // namespace pinion
