#pragma once

// The steps of the iterative methods. They are composed from array operations, so they fuse, and
// their numbers stay on the device. The host looks at those only now and then, so a method must
// stand still by itself once it has reached its goal or has broken down.

#include <algorithm>
#include <functional>

#include "array/core/array.hpp"
#include "base/error.hpp"

namespace pinion {

/// From a vector to another of its length and type.
using LinearMap = std::function<Array(const Array&)>;

/// One attempt to solve `multiply(x) = residual`, from `x = 0`.
struct Round {
    const LinearMap& multiply;
    /// Roughly the inverse of that.
    const LinearMap& precondition;
    /// Its norm is 1.
    Array residual;
    /// The norm to bring it down to.
    double goal;
    /// At least 1.
    std::int64_t most_steps;
};

/// Where a round ended. That need not be at its goal, even if the method took it to be.
struct Outcome {
    Array x;
    std::int64_t steps;
};

/// Throws if the matrix turns out not to be positive definite.
Outcome conjugate_gradient_round(const Round& round);
Outcome bicgstab_round(const Round& round);
/// It keeps a vector for each step.
Outcome gmres_round(const Round& round);

/// Tells when the host should look at a method's progress. A look waits for the device, and the
/// steps since the goal was reached are wasted, so looks grow rarer as a round goes on.
class Lookout {
public:
    explicit Lookout(const Round& round) : last_(round.most_steps) {}

    /// Counts a step. `number` is one that the step gave, and looking is free if the host has it.
    bool is_due(const Array& number) {
        constexpr std::int64_t shortest = 8;
        constexpr std::int64_t longest = 64;
        if (++steps_ < next_ && !is_over() && !number.storage().is_on_host()) {
            return false;
        }
        next_ = steps_ + std::clamp(steps_ / 16, shortest, longest);
        return true;
    }

    std::int64_t steps() const { return steps_; }
    bool is_over() const { return steps_ >= last_; }

private:
    std::int64_t last_;
    std::int64_t steps_ = 0;
    std::int64_t next_ = 8;
};

/// Numbers from -1 to 1 with no pattern that a matrix could share, and the same at each call.
Array scattered_numbers(const Array& like, std::int64_t odd_seed);

Error not_positive_definite();

}  // namespace pinion
