#include "array/operations/precision.hpp"

#include <cmath>

#include "array/graph/numbers.hpp"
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

// Whether `operand` is a plain real number that `type`, which is made of float32, might not hold.
bool may_be_lost_in(DType type, const Array& operand) {
    if (part_type(type) != DType::float32 || !operand.is_number() ||
        operand.type() != DType::float64) {
        return false;
    }
    const std::optional<Array> narrow = before_widening(operand);
    return !narrow || narrow->type() != DType::float32;
}

// Whether `type` would hold that number as less than `least`, or as Inf. This waits for it.
bool is_lost_in(DType type, const Array& number, double least) {
    const double size = std::abs(number.item().as<double>());
    return size > 0 && std::isfinite(size) && (size < least || size > limits_of(type).greatest);
}

}  // namespace

DType type_to_compare(const Array& a, const Array& b) {
    const DType common = common_type(a, b);
    const auto is_lost = [&](const Array& operand) {
        if (!operand.is_number() || operand.type() == common) {
            return false;
        }
        if (is_exact(common)) {
            return !operand.item().fits(common);
        }
        if (is_exact(operand.type()) && common == DType::float32) {
            const Scalar integer = operand.item();
            return integer.cast(common).as<std::int64_t>() != integer.as<std::int64_t>() ||
                   integer.as<float>() == 0x1p63F;
        }
        return may_be_lost_in(common, operand) &&
               is_lost_in(common, operand, std::numeric_limits<float>::denorm_min());
    };
    return is_lost(a) || is_lost(b) ? promote(a.type(), b.type()) : common;
}

bool may_scale_beyond_range(const Operation& operation, DType type, const Array& a,
                            const Array& b) {
    const auto may_be_lost = [&](const Array& operand) {
        if (!may_be_lost_in(type, operand)) {
            return false;
        }
        const bool is_pending = !operand.storage().is_on_host() && !is_complex(type);
        return is_pending || is_lost_in(type, operand, limits_of(type).least_normal);
    };
    return (&operation == &op::multiply || &operation == &op::divide) &&
           (may_be_lost(a) || may_be_lost(b));
}

// The number is split into two float32 factors. One is a power of two, and 1 for a number in range.
Array scale_beyond_range(const Operation& operation, DType type, const Array& a, const Array& b) {
    if (is_complex(type)) {
        return cast(apply(operation, cast(a, DType::complex128), cast(b, DType::complex128)), type);
    }
    const RealLimits limits = limits_of(type);
    const bool is_first = may_be_lost_in(type, a);
    const Array& number = is_first ? a : b;
    const Array size = apply(op::abs, number);
    const Array is_huge = size > limits.greatest && apply(op::is_finite, size);
    const Array unit =
        where(is_huge, 1 / limits.least_normal,
              where(size > 0.0 && size < limits.least_normal, limits.least_normal, 1.0));
    // What is left may still be out of range, and must not turn into 0 or Inf.
    const Array least = where(size > 0.0, double{std::numeric_limits<float>::denorm_min()}, 0.0);
    const Array most = where(is_huge, limits.greatest, size / unit);
    const Array magnitude = maximum(minimum(size / unit, most), least);
    const Array rest =
        cast(where(unit == 1.0, number, where(number < 0.0, -magnitude, magnitude)), type);
    const Array array = cast(is_first ? b : a, type);
    if (&operation == &op::multiply) {
        return array * cast(unit, type) * rest;
    }
    return is_first ? rest / array * cast(unit, type) : array * cast(1.0 / unit, type) / rest;
}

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
