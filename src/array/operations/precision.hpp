#pragma once

// Keeping the digits that converting operands to their common type would lose.

#include <cmath>
#include <limits>

#include "array/core/array.hpp"

namespace pinion {

struct RealLimits {
    double epsilon;
    double least_normal;
    double greatest;
    /// Two to this power and its reciprocal are both normal.
    int most_exponent;
    /// Terms that have underflowed do not matter to a sum of this size.
    double least_safe_sum;
};

/// Of a real type, or of the parts of a complex one.
constexpr RealLimits limits_of(DType type) {
    const auto of = []<class T>(T least_safe_sum) {
        using Limits = std::numeric_limits<T>;
        return RealLimits{Limits::epsilon(), Limits::min(), Limits::max(), Limits::max_exponent - 2,
                          least_safe_sum};
    };
    return needs_float64(type) ? of(1e-280) : of(1e-25F);
}

constexpr bool has_more_digits_than_float64(DType type) {
    return type == DType::int64 || type == DType::uint64;
}

/// Whether the number is an integer so large that its neighbours share a float64.
inline bool may_round_in_float64(const Scalar& number) {
    return has_more_digits_than_float64(number.type()) && std::abs(number.as<double>()) >= 0x1p53;
}

/// `a - b` as reals. Integers give float64, and are not rounded before they are subtracted.
Array precise_difference(const Array& a, const Array& b);

/// Whether a comparison in `type_to_compare(a, b)` could go wrong for an integer among them.
bool needs_exact_comparison(const Array& a, const Array& b);

struct Operation;

/// Whether this is a product or a quotient in float32 with a plain number that may be out of its
/// range, though the result is not.
bool may_scale_beyond_range(const Operation& operation, DType type, const Array& a, const Array& b);
Array scale_beyond_range(const Operation& operation, DType type, const Array& a, const Array& b);

/// Compares the exact values of two arrays for which that is needed.
Array compare_exactly(const Operation& comparison, const Array& a, const Array& b);

}  // namespace pinion
