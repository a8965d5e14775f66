#include "array/routine/term.hpp"

#include <algorithm>

#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/routine/sweeps.hpp"
#include "array/routine/views.hpp"

namespace pinion::routine {
namespace {

constexpr double whole_float64_limit = 0x1p53;

Term real_term(Builder& builder, double value) {
    return constant_term(builder, Scalar(value));
}

Term integer_term(Builder& builder, std::int64_t value) {
    return term_of(builder, builder.integer(value));
}

// A node above operands that have one shape, or none.
Term node_over(Builder& builder, Term::Form form, const Operation* operation, DType type,
               std::vector<Term> operands) {
    Term node{broadcast(builder, operands), form};
    node.type = type;
    node.is_firm = needs_float64(type) && std::ranges::any_of(operands, &Sort::is_firm);
    node.operation = operation;
    node.operands = std::move(operands);
    return settled(builder, std::move(node));
}

void check_data(Builder& builder, Requirement requirement, const Term& second) {
    const Term zero = constant_term(builder, Scalar(second.type));
    const Operation& test =
        requirement == Requirement::nonzero_second ? op::not_equal : op::greater_equal;
    require_all(builder, apply(builder, test, {second, zero}),
                failing_with(data_error(requirement)));
}

Term apply_in(Builder& builder, DType computed, const Operation& operation,
              std::vector<Term> operands) {
    checked_loop(operation, computed);
    for (std::size_t i = 0; i < operands.size(); ++i) {
        operands[i] =
            adopt(builder, std::move(operands[i]), operand_type(operation.rule, computed, i));
    }
    if (operation.requirement != Requirement::none && is_exact(computed)) {
        check_data(builder, operation.requirement, operands[1]);
    }
    return node_over(builder, Term::Form::apply, &operation, result_type(operation.rule, computed),
                     std::move(operands));
}

// The usual way where `is_usual` holds, and else the careful one, which a serial routine leaves to
// its caller.
Term usually(Builder& builder, const Term& is_usual, const std::function<Term()>& usual,
             const std::function<Term()>& careful) {
    if (is_usual.is_scalar() && builder.is_invariant(is_usual.value)) {
        return builder.holds(is_usual.value) ? usual() : careful();
    }
    if (builder.is_serial()) {
        require_all(builder, is_usual, {});
        return usual();
    }
    return apply(builder, op::where, {is_usual, usual(), careful()});
}

// Whether float32 holds a plain real number as at least `least`, and not as Inf.
Term suits_float32(Builder& builder, const Term& number, double least) {
    const Term size = apply(builder, op::abs, {number});
    const auto compared = [&](const Operation& comparison, double bound) {
        return apply(builder, comparison, {size, real_term(builder, bound)});
    };
    const Term is_tiny =
        apply(builder, op::logical_and, {compared(op::greater, 0), compared(op::less, least)});
    const Term is_huge = apply(builder, op::logical_and,
                               {compared(op::greater, limits_of(DType::float32).greatest),
                                apply(builder, op::is_finite, {size})});
    return apply(builder, op::logical_not, {apply(builder, op::logical_or, {is_tiny, is_huge})});
}

const Term* real_number_among(const std::vector<Term>& operands) {
    const auto found = std::ranges::find_if(operands, [](const Term& operand) {
        return operand.is_number() && operand.type == DType::float64;
    });
    return found != operands.end() ? &*found : nullptr;
}

// An integer that float64 rounds is told from a real that equals its rounding by its last bits.
Term compare_large_integer(Builder& builder, const Operation& comparison,
                           const std::vector<Term>& operands, std::size_t integer) {
    const Term& whole = operands[integer];
    const Term real = cast(builder, operands[1 - integer], DType::float64);
    const Term low = apply(builder, op::bit_and, {whole, integer_term(builder, 2047)});
    const Term high = apply(builder, op::subtract, {whole, low});
    std::vector<Term> sides(2, real_term(builder, 0));
    sides[integer] = apply(builder, op::add, {apply(builder, op::subtract, {high, real}), low});
    const Term is_close = apply_in(builder, DType::float64, op::equal, operands);
    return apply(builder, op::where,
                 {is_close, apply_in(builder, DType::float64, comparison, sides),
                  apply_in(builder, DType::float64, comparison, operands)});
}

Term compare_with_integer(Builder& builder, const Operation& comparison,
                          const std::vector<Term>& operands, std::size_t integer) {
    const Term& whole = operands[integer];
    const Term& real = operands[1 - integer];
    const auto in_type = [&](DType type) { return apply_in(builder, type, comparison, operands); };
    const auto is_below = [&](const Term& term, double limit) {
        const Term size = apply(builder, op::abs, {cast(builder, term, DType::float64)});
        return apply(builder, op::less, {size, real_term(builder, limit)});
    };
    const auto is_known_below = [&](const Term& term, double limit) {
        return term.is_scalar() && builder.is_invariant(term.value) &&
               builder.holds(is_below(term, limit).value);
    };
    if (real.type == DType::float32 && is_known_below(whole, 0x1p24)) {
        return in_type(DType::float32);
    }
    if (!has_more_digits_than_float64(whole.type) || is_known_below(whole, whole_float64_limit) ||
        is_known_below(real, whole_float64_limit)) {
        return in_type(DType::float64);
    }
    return compare_large_integer(builder, comparison, operands, integer);
}

// Comparisons are of exact values, but that a real number is rounded to the float32 beside it.
Term compare(Builder& builder, const Operation& comparison, const std::vector<Term>& operands) {
    const Term& a = operands[0];
    const Term& b = operands[1];
    const auto in_type = [&](DType type) { return apply_in(builder, type, comparison, operands); };
    const DType common = common_type(a, b);
    if (is_exact(a.type) && is_exact(b.type)) {
        const DType both = promote(a.type, b.type);
        if (is_exact(both)) {
            return in_type(both);
        }
        // A uint64 and a signed integer.
        const Term& with_sign = is_signed(a.type) ? a : b;
        const Term is_negative = apply(builder, op::less, {with_sign, integer_term(builder, 0)});
        std::vector<Term> sides(2, integer_term(builder, 1));
        sides[is_signed(a.type) ? 0 : 1] = integer_term(builder, 0);
        return apply(builder, op::where,
                     {is_negative, apply(builder, comparison, sides),
                      apply(builder, comparison,
                            {cast(builder, a, DType::uint64), cast(builder, b, DType::uint64)})});
    }
    if (kind_of(common) == Kind::real && (is_exact(a.type) || is_exact(b.type))) {
        return compare_with_integer(builder, comparison, operands, is_exact(a.type) ? 0 : 1);
    }
    const Term* number = real_number_among(operands);
    if (number == nullptr || part_type(common) != DType::float32) {
        return in_type(common);
    }
    return usually(
        builder, suits_float32(builder, *number, std::numeric_limits<float>::denorm_min()),
        [&] { return in_type(common); }, [&] { return in_type(promote(a.type, b.type)); });
}

// People write `m .* n`, `m + n` and `1 - m` for and, or and not.
bool combines_masks(const Operation& operation, const std::vector<Term>& operands) {
    const auto may_be_mask = [](const Term& term) {
        return !term.is_scalar() && (term.type == DType::boolean || term.may_be_mask);
    };
    if (&operation == &op::subtract) {
        return operands[0].is_scalar() && may_be_mask(operands[1]);
    }
    return (&operation == &op::multiply || &operation == &op::add) &&
           std::ranges::all_of(operands, may_be_mask);
}

}  // namespace

WholeItems whole_item(std::size_t position, const Scalar& number, DType array_type) {
    const bool is_told = position < most_told_items && number.type() == DType::int64 &&
                         kind_of(array_type) == Kind::real &&
                         number.cast(array_type).cast(DType::int64).is_same(number);
    return is_told ? WholeItems{1} << position : unknown_items;
}

Term term_of(Builder& builder, Register value) {
    return {{builder.type_of(value)}, Term::Form::uniform, value};
}

Term constant_term(Builder& builder, const Scalar& value) {
    return term_of(builder, builder.constant(value));
}

Register integer_of(Builder& builder, const Term& term) {
    if (!term.is_scalar()) {
        throw Error({"VALUE", "SHAPE"}, "expected one number but got an array");
    }
    if (!is_exact(term.type) || term.type == DType::uint64) {
        throw Error({"VALUE", "INTEGER"}, "expected an integer but got a {} value: use int()",
                    name_of(term.type));
    }
    return builder.cast(term.value, DType::int64);
}

Register truth_of(Builder& builder, const Term& term) {
    if (!term.is_scalar() || is_complex(term.type)) {
        throw Error({"VALUE", term.is_scalar() ? "TYPE" : "SHAPE"},
                    "bad condition: expected one real number");
    }
    return term.type == DType::boolean
               ? term.value
               : builder.apply(op::not_equal, term.value, builder.constant(Scalar(term.type)));
}

Term plain(Builder& builder, Term term) {
    if (!term.is_scalar()) {
        return term;
    }
    if (term.type == DType::uint64) {
        if (!builder.is_serial()) {
            return term;
        }
        // The number is an int64 if it fits.
        Term number = cast(builder, std::move(term), DType::int64);
        builder.require(builder.apply(op::greater_equal, number.value, builder.integer(0)));
        return number;
    }
    if (is_exact(term.type) || builder.is_serial()) {
        const DType wide = Scalar(term.type).widened().type();
        return term_of(builder, builder.cast(term.value, wide));
    }
    term.is_firm = needs_float64(term.type);
    return term;
}

Term cast(Builder& builder, Term term, DType type) {
    if (term.type == type) {
        return term;
    }
    check_cast(term.type, type);
    return node_over(builder, Term::Form::cast, nullptr, type, {std::move(term)});
}

Term adopt(Builder& builder, Term term, DType type) {
    if (term.is_number() && is_exact(term.type) && kind_of(type) == Kind::integer &&
        term.type != type) {
        const auto misfit = [type](const Failure::Details& details) {
            return misfit_error(details[0], type);
        };
        const Failure failure{misfit, {term.value}};
        const std::size_t bits = 8 * size_of(type) - (is_signed(type) ? 1 : 0);
        const std::int64_t greatest = bits < 63 ? (std::int64_t{1} << bits) - 1 : INT64_MAX;
        const std::int64_t least = is_signed(type) ? -greatest - 1 : 0;
        builder.require(builder.apply(op::greater_equal, term.value, builder.integer(least)),
                        failure);
        builder.require(builder.apply(op::less_equal, term.value, builder.integer(greatest)),
                        failure);
    }
    return cast(builder, std::move(term), type);
}

DType common_type(const Sort& a, const Sort& b) {
    if (a.is_number() == b.is_number()) {
        return promote(a.type, b.type);
    }
    return a.is_number() ? promote_with_number(b.type, kind_of(a.type))
                         : promote_with_number(a.type, kind_of(b.type));
}

Term apply(Builder& builder, const Operation& operation, std::vector<Term> operands) {
    if (operation.rule == TypeRule::predicate && operands.size() == 2) {
        return compare(builder, operation, operands);
    }
    const std::size_t last = operands.size() - 1;
    const DType promoted =
        last == 0 ? operands[0].type : common_type(operands[last - 1], operands[last]);
    const DType computed = compute_type(operation.rule, promoted);
    const Term* number = real_number_among(operands);
    if ((&operation == &op::multiply || &operation == &op::divide) && number != nullptr &&
        part_type(computed) == DType::float32) {
        const DType wide = promote(computed, DType::float64);
        const auto careful = [&] {
            if (builder.is_serial()) {
                throw unsupported("scales float32 values by a number that is out of their range");
            }
            return cast(builder, apply_in(builder, wide, operation, operands), computed);
        };
        return usually(
            builder, suits_float32(builder, *number, limits_of(computed).least_normal),
            [&] { return apply_in(builder, computed, operation, operands); }, careful);
    }
    const bool may_be_mask = computed == DType::int64 && combines_masks(operation, operands);
    Term result = apply_in(builder, computed, operation, std::move(operands));
    result.may_be_mask = may_be_mask;
    return result;
}

Term square(Builder& builder, const Term& term) {
    const Term base = cast(builder, term, inexact_type(term.type));
    return apply(builder, op::multiply, {base, base});
}

void require_all(Builder& builder, const Term& condition, const Failure& failure) {
    builder.require(reduce_all(builder, Reduction::all, condition).value, failure);
}

Term draw(Builder& builder, Draw kind, const Sort& sort, Register key, Register block,
          Register choices) {
    const std::int64_t per_block = kind == Draw::integer ? 1 : draws_per_block(sort.type);
    const Term divisor = integer_term(builder, per_block);
    const Term position = positions(builder, sort.shape);
    const Register first = builder.snapshot(block);
    const Register rounded_up =
        builder.add(size_of(builder, sort.shape), builder.integer(per_block - 1));
    builder.move(block, builder.add(first, builder.apply(op::divide, rounded_up, divisor.value)));

    const Term offset = apply(builder, op::divide, {position, divisor});
    Term drawn{sort, Term::Form::draw};
    drawn.draw = kind;
    drawn.operands = {term_of(builder, key),
                      apply(builder, op::add, {term_of(builder, first), offset}),
                      kind == Draw::integer ? term_of(builder, choices)
                                            : apply(builder, op::remainder, {position, divisor})};
    return settled(builder, std::move(drawn));
}

}  // namespace pinion::routine
