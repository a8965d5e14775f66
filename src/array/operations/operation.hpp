#pragma once

// A row of the operation table: an elementwise operation's type rule, host form and OpenCL form.

#include <array>
#include <string_view>

#include "array/core/dtype.hpp"

namespace pinion {

struct KernelSource;

inline constexpr std::size_t max_arity = 3;

/// How the operands' promoted type gives the type that is computed in, and that of the result.
enum class TypeRule : std::uint8_t {
    /// Both are the promoted type.
    keep,
    /// As `keep`, but `bool` computes as int64.
    arithmetic,
    /// As `keep`, but integers compute as reals.
    inexact,
    /// As `arithmetic` and `inexact`, but a complex operand gives a real result.
    arithmetic_part,
    inexact_part,
    /// Computes in the promoted type and gives `bool`.
    predicate,
    /// Computes in `bool`.
    logic,
    /// The first operand becomes `bool`; the others follow `keep`.
    choice,
};

constexpr DType compute_type(TypeRule rule, DType promoted) {
    switch (rule) {
        case TypeRule::arithmetic:
        case TypeRule::arithmetic_part:
            return promoted == DType::boolean ? DType::int64 : promoted;
        case TypeRule::inexact:
        case TypeRule::inexact_part:
            return inexact_type(promoted);
        case TypeRule::logic:
            return DType::boolean;
        default:
            return promoted;
    }
}

constexpr DType operand_type(TypeRule rule, DType computed, std::size_t operand) {
    return rule == TypeRule::choice && operand == 0 ? DType::boolean : computed;
}

constexpr DType result_type(TypeRule rule, DType computed) {
    if (rule == TypeRule::arithmetic_part || rule == TypeRule::inexact_part) {
        return part_type(computed);
    }
    return rule == TypeRule::predicate ? DType::boolean : computed;
}

/// Computes `count` results from dense operands. The result may be the same memory as an operand.
using HostLoop = void (*)(void* result, const void* const* operands, std::size_t count);

/// OpenCL C for one kind of type; empty where the operation is not defined on that kind.
///
/// The expression must hold for scalars and for vectors, except that complex numbers never come
/// in vectors. In it, $0, $1 and $2 are the operands and $T their type; $U is an unsigned type in
/// which their arithmetic wraps, $M the signed integer type of their size, $B the type of a `bool`,
/// and $R that of a complex number's parts. `$(test)` is a comparison's result as a `bool`, which
/// is 0 or 1.
struct DeviceForm {
    std::string_view expression;
    /// Functions that the expression calls: `$F(name)` one lane at a time, and `$V(name)` on whole
    /// vectors. The file is included once for each type, and `device/source.hpp` lists the macros
    /// that it gets.
    const KernelSource* helpers = nullptr;
};

struct DeviceForms {
    DeviceForm boolean;
    DeviceForm integer;
    /// For unsigned types, where `integer` does not serve.
    DeviceForm unsigned_integer;
    DeviceForm real;
    DeviceForm complex;

    constexpr const DeviceForm& of(DType type) const {
        switch (kind_of(type)) {
            case Kind::boolean:
                return boolean;
            case Kind::integer:
                return is_signed(type) || unsigned_integer.expression.empty() ? integer
                                                                              : unsigned_integer;
            case Kind::real:
                return real;
            default:
                return complex;
        }
    }
};

/// What an operation refuses in integer data.
enum class Requirement : std::uint8_t { none, nonzero_second, nonnegative_second };

struct Operation {
    std::string_view name;
    std::size_t arity;
    TypeRule rule;
    /// By the type computed in; null where the operation is not defined.
    std::array<HostLoop, dtype_count> host;
    DeviceForms device;
    Requirement requirement = Requirement::none;
};

}  // namespace pinion
