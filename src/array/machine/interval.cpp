#include "array/machine/interval.hpp"

#include "array/operations/table.hpp"

namespace pinion::routine {
namespace {

Interval operator+(const Interval& a, const Interval& b) {
    return {a.least + b.least, a.greatest + b.greatest};
}

Interval operator*(const Interval& a, const Interval& b) {
    const auto [least, greatest] = std::minmax(
        {a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest});
    return {least, greatest};
}

// Slopes that have cancelled leave a rest that may say more than the range.
Linear linear(const Interval& range, const Interval& rest,
              const std::array<Wide, most_counters>& slopes) {
    Linear result{range, rest};
    bool fits = Interval().contains(rest);
    for (std::size_t k = 0; k < most_counters; ++k) {
        fits = fits && Interval().contains({slopes[k], slopes[k]});
        result.slopes[k] = static_cast<std::int64_t>(slopes[k]);
    }
    if (!fits) {
        return {range};
    }
    return result.is_flat() ? Linear{range.meet(rest)} : result;
}

Linear scaled(const Linear& a, Wide factor) {
    const Interval single{factor, factor};
    return linear(a.range * single, a.rest * single,
                  {a.slopes[0] * factor, a.slopes[1] * factor, a.slopes[2] * factor});
}

Linear sum(const Linear& a, const Linear& b) {
    const auto slope = [&](std::size_t k) { return Wide{a.slopes[k]} + b.slopes[k]; };
    return linear(a.range + b.range, a.rest + b.rest, {slope(0), slope(1), slope(2)});
}

Linear product(const Linear& a, const Linear& b) {
    if (a.range.is_single() || b.range.is_single()) {
        return a.range.is_single() ? scaled(b, a.range.least) : scaled(a, b.range.least);
    }
    return {a.range * b.range};
}

// Of a division by what is positive.
std::optional<Interval> division(const Operation& operation, const Interval& a, const Interval& b) {
    const bool is_natural = a.least >= 0;
    if (&operation == &op::modulo || (&operation == &op::remainder && is_natural)) {
        return Interval{0, is_natural ? std::min(a.greatest, b.greatest - 1) : b.greatest - 1};
    }
    if (&operation == &op::remainder) {
        return Interval{1 - b.greatest, b.greatest - 1};
    }
    if (&operation == &op::divide || (&operation == &op::floor_divide && is_natural)) {
        return Interval{std::min(a.least / b.least, a.least / b.greatest),
                        std::max(a.greatest / b.least, a.greatest / b.greatest)};
    }
    return std::nullopt;
}

Linear outcome_of(const Operation& comparison, const Linear& a, const Linear& b) {
    const auto is_possible = [&](bool outcome) {
        Linear first = a;
        Linear second = b;
        refine(comparison, outcome, first, second);
        return !first.range.is_empty() && !second.range.is_empty();
    };
    return {{is_possible(false) ? 0 : 1, is_possible(true) ? 1 : 0}};
}

std::optional<Linear> exact_result(const Operation& operation, const Linear& a, const Linear& b,
                                   const Linear& c) {
    const Interval& x = a.range;
    const Interval& y = b.range;
    if (operation.rule == TypeRule::predicate && operation.arity == 2) {
        return outcome_of(operation, a, b);
    }
    if (&operation == &op::add || &operation == &op::subtract) {
        return sum(a, &operation == &op::add ? b : scaled(b, -1));
    }
    if (&operation == &op::multiply) {
        return product(a, b);
    }
    if (&operation == &op::negate || &operation == &op::abs) {
        const Linear negated = scaled(a, -1);
        const Interval sizes = x.join(negated.range).meet({0, Wide{1} << 64});
        return &operation == &op::negate ? negated : x.least >= 0 ? a : Linear{sizes};
    }
    if (&operation == &op::minimum || &operation == &op::logical_and) {
        return Linear{{std::min(x.least, y.least), std::min(x.greatest, y.greatest)}};
    }
    if (&operation == &op::maximum || &operation == &op::logical_or) {
        return Linear{{std::max(x.least, y.least), std::max(x.greatest, y.greatest)}};
    }
    if (&operation == &op::logical_not) {
        return Linear{{1 - x.greatest, 1 - x.least}};
    }
    if (&operation == &op::where) {
        return x.is_single() ? (x.least != 0 ? b : c) : b.join(c);
    }
    if (&operation == &op::bit_and && y.least >= 0) {
        return Linear{{0, y.greatest}};
    }
    const std::optional<Interval> range =
        operation.arity == 2 && y.least > 0 ? division(operation, x, y) : std::nullopt;
    return range ? std::optional(Linear{*range}) : std::nullopt;
}

// a + gap <= b
void refine_order(Linear& a, Linear& b, Wide gap) {
    const auto narrow = [gap](Interval& low, Interval& high) {
        low.greatest = std::min(low.greatest, high.greatest - gap);
        high.least = std::max(high.least, low.least + gap);
    };
    narrow(a.range, b.range);
    if (a.slopes == b.slopes) {
        narrow(a.rest, b.rest);
    }
    for (Linear* side : {&a, &b}) {
        side->rest = side->is_flat() ? side->range : side->rest;
        side->range = side->rest.is_empty() ? Interval::nothing() : side->range;
    }
}

}  // namespace

Interval Interval::of(DType type) {
    if (type == DType::boolean) {
        return {0, 1};
    }
    if (!is_exact(type) || size_of(type) == 8) {
        return {};
    }
    const Wide count = Wide{1} << (8 * size_of(type));
    return is_signed(type) ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

Interval Interval::join(const Interval& other) const {
    if (is_empty() || other.is_empty()) {
        return is_empty() ? other : *this;
    }
    return {std::min(least, other.least), std::max(greatest, other.greatest)};
}

Linear Linear::join(const Linear& other) const {
    if (range.is_empty() || other.range.is_empty()) {
        return range.is_empty() ? other : *this;
    }
    const Linear both{range.join(other.range), rest.join(other.rest), slopes,
                      is_from_data || other.is_from_data};
    return slopes == other.slopes ? both : both.flattened();
}

Linear Linear::widen(const Linear& other) const {
    Linear both = join(other);
    if (range.is_empty()) {
        return both;
    }
    const auto give_up = [](const Interval& before, Interval& after) {
        after.least = after.least < before.least ? INT64_MIN : after.least;
        after.greatest = after.greatest > before.greatest ? INT64_MAX : after.greatest;
    };
    give_up(range, both.range);
    give_up(rest, both.rest);
    return both.is_flat() ? both.flattened() : both;
}

std::optional<Linear> apply(const Operation& operation, DType type,
                            const std::array<Linear, max_arity>& operands) {
    std::optional<Linear> result = exact_result(operation, operands[0], operands[1], operands[2]);
    if (!result || !Interval::of(type).contains(result->range)) {
        return std::nullopt;
    }
    result->is_from_data = std::ranges::any_of(operands, &Linear::is_from_data);
    return result;
}

void refine(const Operation& comparison, bool outcome, Linear& a, Linear& b) {
    if (&comparison == &op::equal || &comparison == &op::not_equal) {
        if (outcome == (&comparison == &op::equal)) {
            refine_order(a, b, 0);
            refine_order(b, a, 0);
        } else if (a.range.least >= b.range.greatest) {
            refine_order(b, a, 1);
        } else if (a.range.greatest <= b.range.least) {
            refine_order(a, b, 1);
        }
        return;
    }
    const bool is_less = &comparison == &op::less || &comparison == &op::less_equal;
    const bool is_strict = &comparison == &op::less || &comparison == &op::greater;
    refine_order(is_less == outcome ? a : b, is_less == outcome ? b : a,
                 is_strict == outcome ? 1 : 0);
}

}  // namespace pinion::routine
