#include "array/operations/precision.hpp"

#include <cmath>

#include "array/operations/elementwise.hpp"

namespace pinion {
namespace {

// Every integer below this is a float64, and no other integer rounds to below it.
constexpr double whole_float64_limit = 0x1p53;

// Two float64 arrays whose exact sum is the array.
struct SplitReals {
    Array high;
    Array low;
};

SplitReals split_into_reals(const Array& array) {
    if (!has_more_digits_than_float64(array.type())) {
        return {cast(array, DType::float64), 0.0};
    }
    const Array is_rounded = apply(op::abs, cast(array, DType::float64)) >= whole_float64_limit;
    const Array low = where(is_rounded, apply(op::bit_and, array, 2047), 0);
    return {cast(array - low, DType::float64), cast(low, DType::float64)};
}

bool is_small_number(const Array& array) {
    return array.is_number() && !(std::abs(array.item().as<double>()) >= whole_float64_limit);
}

// Compares a signed integer with a uint64, in either order.
Array compare_across_signs(const Operation& comparison, const Array& a, const Array& b) {
    const bool first_is_signed = is_signed(a.type());
    const Scalar if_negative = apply(comparison, Scalar(std::int64_t{!first_is_signed}),
                                     Scalar(std::int64_t{first_is_signed}));
    const Array otherwise = apply(comparison, cast(a, DType::uint64), cast(b, DType::uint64));
    return where((first_is_signed ? a : b) < 0, Array(if_negative), otherwise);
}

// A float32 that lies among the integers of up to 16 bits where the real number does.
Array stand_in(const Array& number) {
    const auto value = number.item().as<double>();
    const double whole = std::floor(value);
    return Array(Scalar(static_cast<float>(value == whole ? value : whole + 0.5)));
}

}  // namespace

Array precise_difference(const Array& a, const Array& b) {
    if (!is_exact(a.type()) && !is_exact(b.type())) {
        return a - b;
    }
    if (!has_more_digits_than_float64(a.type()) && !has_more_digits_than_float64(b.type())) {
        return cast(a, DType::float64) - cast(b, DType::float64);
    }
    const SplitReals first = split_into_reals(a);
    const SplitReals second = split_into_reals(b);
    return (first.high - second.high) + (first.low - second.low);
}

bool needs_exact_comparison(const Array& a, const Array& b) {
    if (!is_exact(a.type()) && !is_exact(b.type())) {
        return false;
    }
    const DType type = type_to_compare(a, b);
    if (kind_of(type) != Kind::real) {
        return false;
    }
    const Array& integer = is_exact(a.type()) ? a : b;
    const Array& other = is_exact(a.type()) ? b : a;
    if (type == DType::float32) {
        return other.is_number();
    }
    return is_exact(other.type()) || (has_more_digits_than_float64(integer.type()) &&
                                      !is_small_number(integer) && !is_small_number(other));
}

Array compare_exactly(const Operation& comparison, const Array& a, const Array& b) {
    if (is_exact(a.type()) && is_exact(b.type())) {
        return compare_across_signs(comparison, a, b);
    }
    if (type_to_compare(a, b) == DType::float32) {
        return a.is_number() ? apply(comparison, stand_in(a), b)
                             : apply(comparison, a, stand_in(b));
    }
    return apply(comparison, precise_difference(a, b), 0.0);
}

}  // namespace pinion
