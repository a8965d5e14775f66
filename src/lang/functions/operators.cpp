#include "array/operations/elementwise.hpp"
#include "lang/functions/operation_rows.hpp"
#include "lang/functions/origins.hpp"

namespace pinion {
namespace {

Value divide_reversed(const Value& a, const Value& b, const Dialect& dialect) {
    return apply(op::divide, b, a, dialect);
}

Array choose_where(const Array& condition, const Array& a, const Array& b, const Dialect& dialect) {
    std::array operands{condition, a, b};
    pair_up(operands, dialect);
    return where(operands[0], operands[1], operands[2]);
}

Value clip(const Array& a, const std::optional<Array>& low, const std::optional<Array>& high,
           const Dialect& dialect) {
    const Value raised = low ? apply(op::maximum, a, *low, dialect) : a;
    return high ? apply(op::minimum, raised, *high, dialect) : raised;
}

constexpr std::array operator_rows{
    binary_row<op::add>("+", "a, b", "The sum.", subcommand),
    binary_row<op::add>(".+", "a, b", "The sum.", subcommand),
    binary_row<op::subtract>("-", "a, b", "The difference.", subcommand),
    binary_row<op::subtract>(".-", "a, b", "The difference.", subcommand),
    binary_row<op::multiply>(".*", "a, b", "The elementwise product.", subcommand),
    binary_row<op::divide>("/", "a, b", "The elementwise quotient; integers truncate.", subcommand),
    binary_row<op::divide>("./", "a, b", "The elementwise quotient; integers truncate.",
                           subcommand),
    function<divide_reversed>(".\\", "a, b", "The elementwise quotient of b by a.", subcommand),
    binary_row<op::remainder>("%", "a, b", "The remainder, with the sign of a.", subcommand),
    binary_row<op::power>("^", "a, b", "The elementwise power, as a real.", subcommand),
    binary_row<op::power>(".^", "a, b", "The elementwise power, as a real.", subcommand),
    binary_row<op::power>("**", "a, b", "The elementwise power, as a real.", subcommand),
    binary_row<op::power>(".**", "a, b", "The elementwise power, as a real.", subcommand),
    binary_row<op::less>("<", "a, b", "Where a is less than b.", subcommand),
    binary_row<op::less_equal>("<=", "a, b", "Where a is at most b.", subcommand),
    binary_row<op::greater>(">", "a, b", "Where a is greater than b.", subcommand),
    binary_row<op::greater_equal>(">=", "a, b", "Where a is at least b.", subcommand),
    binary_row<op::equal>("==", "a, b", "Where a is equal to b.", subcommand),
    binary_row<op::not_equal>("!=", "a, b", "Where a is not equal to b.", subcommand),
    binary_row<op::logical_and>("&&", "a, b", "Where both are non-zero.", subcommand),
    binary_row<op::logical_or>("||", "a, b", "Where either is non-zero.", subcommand),
    unary_row<op::logical_not>("not", "a", "Where a is zero.", subcommand),
    unary_row<op::negate>("neg", "a", "The negative.", subcommand),
    binary_row<op::minimum>("binarymin", "a, b", "The lesser of each pair.", subcommand),
    binary_row<op::maximum>("binarymax", "a, b", "The greater of each pair.", subcommand),
    keeping_masks(binary_row<op::minimum>("minimum", "a, b", "The lesser of each pair.")),
    keeping_masks(binary_row<op::maximum>("maximum", "a, b", "The greater of each pair.")),
    binary_row<op::floor_divide>("floor_divide", "a, b", "The quotient rounded down, as in expr."),
    binary_row<op::modulo>("mod", "a, b", "The remainder with the sign of b, as in expr."),
    binary_row<op::integer_power>("ipow", "a, n",
                                  "The exact power of integers; it wraps on overflow."),
    binary_row<op::saturating_add>("add_sat", "a, b",
                                   "The sum, held within the range of its type."),
    binary_row<op::saturating_subtract>("sub_sat", "a, b",
                                        "The difference, held within the range of its type."),
    binary_row<op::bit_and>("bitand", "a, b", "The bits that both integers have."),
    binary_row<op::bit_or>("bitor", "a, b", "The bits that either integer has."),
    binary_row<op::bit_xor>("bitxor", "a, b", "The bits that just one integer has."),
    unary_row<op::bit_not>("bitnot", "a", "The bits that the integer lacks."),
    binary_row<op::shift_left>("shift_left", "a, n",
                               "The bits moved up by n; 0 if n is negative or too large."),
    binary_row<op::shift_right>("shift_right", "a, n",
                                "The bits moved down by n, keeping the sign."),
    keeping_masks(function<choose_where>("where", "condition, a, b",
                                         "a where the condition is non-zero, and b elsewhere.")),
    function<clip>("clip", "a, low=, high=", "a, held between low and high."),
};

}  // namespace

extern const FunctionGroup operator_functions{"Operators and logic", operator_rows,
                                              Nature::elementwise};

}  // namespace pinion
