#include "array/routine/derivative.hpp"

#include <algorithm>
#include <numbers>

#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"

namespace pinion::routine {
namespace {

/// Appends instructions to the body as it is being rewritten, inside a sweep or outside.
class Appender {
public:
    explicit Appender(Builder& builder) : builder_(builder) {}

    Register constant(double value) { return builder_.constant(Scalar(value)); }

    void copy(const Instruction& instruction) {
        if (instruction.form == Instruction::Form::sweep) {
            life_ = Life::lanes;
        } else if (instruction.form == Instruction::Form::end_sweep) {
            life_ = Life::temporary;
        }
        builder_.routine().body.push_back(instruction);
    }

    /// Gives the instruction a new register for its result.
    Register compute(Instruction instruction, DType type) {
        instruction.result = builder_.variable(type);
        builder_.routine().lives[instruction.result] = life_;
        copy(instruction);
        return instruction.result;
    }

    Register apply(const Operation& operation, Register a, Register b = none, Register c = none) {
        const std::array operands{a, b, c};
        const auto is_known = [&](Register one) {
            return one == none || builder_.is_invariant(one);
        };
        return std::ranges::all_of(operands, is_known)
                   ? builder_.apply(operation, a, b, c)
                   : compute({Instruction::Form::apply, none, operands, &operation},
                             result_type(operation.rule, DType::float64));
    }

    /// A register that keeps the value. No variable changes during a sweep.
    Register kept(Register number) {
        return life_ != Life::lanes && builder_.life_of(number) == Life::variable
                   ? compute({Instruction::Form::move, none, {number, none, none}}, DType::float64)
                   : number;
    }

private:
    Builder& builder_;
    Life life_ = Life::temporary;
};

/// A register, or a constant, with operators that write code. So the rules read as formulas.
struct Formula {
    Appender& code;
    Register value;

    Formula of(double number) const { return {code, code.constant(number)}; }
    Formula of(const Formula& other) const { return {code, other.value}; }
    Formula then(const Operation& operation) const { return {code, code.apply(operation, value)}; }
    Formula with(const Operation& operation, const auto& other) const {
        return {code, code.apply(operation, value, of(other).value)};
    }
    Formula choose(const auto& if_true, const auto& if_false) const {
        return {code, code.apply(op::where, value, of(if_true).value, of(if_false).value)};
    }

    Formula operator+(const auto& other) const { return with(op::add, other); }
    Formula operator-(const auto& other) const { return with(op::subtract, other); }
    Formula operator*(const auto& other) const { return with(op::multiply, other); }
    Formula operator/(const auto& other) const { return with(op::divide, other); }
    Formula operator-() const { return then(op::negate); }
    Formula inverse() const { return of(1.0) / *this; }
};

/// The operands a and b of an operation, and its result y.
struct Step {
    Formula a;
    Formula b;
    Formula y;
};

/// The slope of an operation along each of its operands; null where it is flat.
struct SlopeRule {
    const Operation* operation;
    std::array<Formula (*)(const Step&), max_arity> along;
};

Formula rises(const Step& s) {
    return s.y.of(1.0);
}

Formula falls(const Step& s) {
    return s.y.of(-1.0);
}

Formula bell(const Step& s) {
    return (-(s.a * s.a)).then(op::exp) * (2 * std::numbers::inv_sqrtpi);
}

Formula arc_slope(const Step& s) {
    return (-(s.a * s.a) + 1.0).then(op::sqrt).inverse();
}

Formula whole_turns(const Step& s) {
    return (s.y - s.a) / s.b;
}

Formula if_first(const Step& s) {
    return s.y.with(op::equal, s.a).choose(1.0, 0.0);
}

Formula unless_first(const Step& s) {
    return s.y.with(op::equal, s.a).choose(0.0, 1.0);
}

// No operation gives the digamma function. This difference has about ten of its digits.
Formula digamma(const Step& s) {
    const Formula reach = s.a * 1e-5;
    return ((s.a + reach).then(op::lgamma) - (s.a - reach).then(op::lgamma)) / (reach * 2.0);
}

// clang-format off
constexpr SlopeRule slope_rules[] = {
    {&op::add, {rises, rises}},
    {&op::subtract, {rises, falls}},
    {&op::negate, {falls}},
    {&op::real, {rises}},
    {&op::conj, {rises}},
    {&op::multiply, {[](const Step& s) { return s.b; }, [](const Step& s) { return s.a; }}},
    {&op::divide, {[](const Step& s) { return s.b.inverse(); },
                   [](const Step& s) { return -s.y / s.b; }}},
    {&op::remainder, {rises, whole_turns}},
    {&op::modulo, {rises, whole_turns}},
    {&op::minimum, {if_first, unless_first}},
    {&op::maximum, {if_first, unless_first}},
    {&op::where, {nullptr, [](const Step& s) { return s.a.choose(1.0, 0.0); },
                           [](const Step& s) { return s.a.choose(0.0, 1.0); }}},
    {&op::abs, {[](const Step& s) { return s.a.with(op::less, 0.0).choose(-1.0, 1.0); }}},
    {&op::power, {[](const Step& s) { return s.b * s.a.with(op::power, s.b - 1.0); },
                  [](const Step& s) { return s.y * s.a.then(op::log); }}},
    {&op::sqrt, {[](const Step& s) { return s.y.of(0.5) / s.y; }}},
    {&op::root, {[](const Step& s) { return s.y / (s.a * s.b); },
                 [](const Step& s) { return -s.y * s.a.then(op::log) / (s.b * s.b); }}},
    {&op::hypot, {[](const Step& s) { return s.a / s.y; },
                  [](const Step& s) { return s.b / s.y; }}},
    {&op::exp, {[](const Step& s) { return s.y; }}},
    {&op::expm1, {[](const Step& s) { return s.a.then(op::exp); }}},
    {&op::log, {[](const Step& s) { return s.a.inverse(); }}},
    {&op::log2, {[](const Step& s) { return s.a.of(std::numbers::log2e) / s.a; }}},
    {&op::log10, {[](const Step& s) { return s.a.of(std::numbers::log10e) / s.a; }}},
    {&op::log1p, {[](const Step& s) { return (s.a + 1.0).inverse(); }}},
    {&op::sin, {[](const Step& s) { return s.a.then(op::cos); }}},
    {&op::cos, {[](const Step& s) { return -s.a.then(op::sin); }}},
    {&op::tan, {[](const Step& s) { return s.y * s.y + 1.0; }}},
    {&op::asin, {arc_slope}},
    {&op::acos, {[](const Step& s) { return -arc_slope(s); }}},
    {&op::atan, {[](const Step& s) { return (s.a * s.a + 1.0).inverse(); }}},
    {&op::atan2, {[](const Step& s) { return s.b / (s.a * s.a + s.b * s.b); },
                  [](const Step& s) { return -s.a / (s.a * s.a + s.b * s.b); }}},
    {&op::sinh, {[](const Step& s) { return s.a.then(op::cosh); }}},
    {&op::cosh, {[](const Step& s) { return s.a.then(op::sinh); }}},
    {&op::tanh, {[](const Step& s) { return s.a.then(op::cosh).with(op::power, -2.0); }}},
    {&op::asinh, {[](const Step& s) { return s.a.with(op::hypot, 1.0).inverse(); }}},
    {&op::acosh, {[](const Step& s) { return s.y.then(op::sinh).inverse(); }}},
    {&op::atanh, {[](const Step& s) { return (-(s.a * s.a) + 1.0).inverse(); }}},
    {&op::erf, {bell}},
    {&op::erfc, {[](const Step& s) { return -bell(s); }}},
    {&op::lgamma, {digamma}},
};
// clang-format on

constexpr std::array flat_operations{&op::floor, &op::ceil, &op::round, &op::trunc,
                                     &op::sign,  &op::arg,  &op::imag,  &op::floor_divide};

class Differentiator {
public:
    Differentiator(Builder& builder, std::span<const Register> inputs)
        : builder_(builder), code_(builder), zero_(code_.constant(0)), one_(code_.constant(1)) {
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            slopes_[inputs[input]][input] = one_;
        }
    }

    void rewrite(std::size_t start) {
        const auto rest = std::span(builder_.routine().body).subspan(start);
        const std::vector<Instruction> original(rest.begin(), rest.end());
        builder_.truncate(start);
        // A variable that a loop carries takes another round.
        for (bool has_grown = true; std::exchange(has_grown, false);) {
            for (const Instruction& instruction : original) {
                has_grown = spread(instruction) || has_grown;
            }
        }
        make_room();
        for (const Instruction& instruction : original) {
            code_.copy(instruction);
            follow(instruction);
        }
    }

    Register slope_of(Register number, std::size_t input) {
        const Slopes& slopes = slopes_[number];
        return slopes.contains(input) ? slopes.at(input) : zero_;
    }

private:
    using Form = Instruction::Form;

    /// For each input that a value may depend on, the register or the buffer of its slope.
    using Slopes = std::map<std::size_t, std::uint32_t>;

    static bool include(Slopes& slopes, const Slopes& others) {
        const std::size_t before = slopes.size();
        for (const auto& [input, unused] : others) {
            slopes.try_emplace(input, none);
        }
        return slopes.size() > before;
    }

    // Notes what the result depends on, and gives whether that is more than was known.
    bool spread(const Instruction& instruction) {
        if (instruction.form == Form::store) {
            return include(buffers_[instruction.subject], slopes_[instruction.operands[2]]);
        }
        if (instruction.result == none || is_exact(builder_.type_of(instruction.result)) ||
            std::ranges::count(flat_operations, instruction.operation) > 0) {
            return false;
        }
        Slopes& slopes = slopes_[instruction.result];
        bool has_grown =
            instruction.form == Form::load && include(slopes, buffers_[instruction.subject]);
        for (const Register operand : instruction.operands) {
            has_grown = include(slopes, slopes_[operand]) || has_grown;
        }
        const bool is_other_fold =
            instruction.form == Form::fold && instruction.operation != &op::add;
        if (has_grown &&
            (builder_.type_of(instruction.result) != DType::float64 || is_other_fold)) {
            throw unsupported("takes a step whose slope is not known");
        }
        return has_grown;
    }

    void make_room() {
        for (auto& [number, slopes] : slopes_) {
            for (auto& [input, slope] : slopes) {
                if (builder_.life_of(number) == Life::variable) {
                    slope = builder_.variable(DType::float64);
                }
            }
        }
        for (auto& [buffer, slopes] : buffers_) {
            for (auto& [input, twin] : slopes) {
                Extents shape{builder_.integer(builder_.buffer(buffer).capacity)};
                twin = add_scratch(builder_, DType::float64, shape);
            }
        }
    }

    // Moves, loads, stores and sums do to a slope what they do to its value.
    void follow(const Instruction& instruction) {
        const auto [a, b, c] = instruction.operands;
        if (instruction.form == Form::store) {
            for (const auto& [input, twin] : buffers_[instruction.subject]) {
                code_.copy({Form::store, none, {a, b, slope_of(c, input)}, nullptr, twin});
            }
        } else if (instruction.form == Form::apply) {
            chain(instruction);
        }
        for (auto& [input, slope] : slopes_[instruction.result]) {
            if (instruction.form == Form::move) {
                code_.copy({Form::move, slope, {slope_of(a, input), none, none}});
            } else if (instruction.form == Form::fold) {
                code_.copy({Form::fold, slope, {slope, slope_of(b, input), none}, &op::add});
            } else if (instruction.form == Form::load) {
                const BufferId twin = buffers_[instruction.subject].at(input);
                slope = code_.compute({Form::load, none, {a, b, c}, nullptr, twin}, DType::float64);
            }
        }
    }

    void chain(const Instruction& instruction) {
        Slopes& slopes = slopes_[instruction.result];
        if (slopes.empty()) {
            return;
        }
        const auto* rule =
            std::ranges::find(slope_rules, instruction.operation, &SlopeRule::operation);
        if (rule == std::end(slope_rules)) {
            throw unsupported("takes a step whose slope is not known");
        }
        const auto& operands = instruction.operands;
        const Step step{{code_, operands[0]}, {code_, operands[1]}, {code_, instruction.result}};
        for (std::size_t i = 0; i < max_arity; ++i) {
            if (slopes_[operands[i]].empty()) {
                continue;
            }
            const Register factor = rule->along[i](step).value;
            for (const auto& [input, inner] : slopes_[operands[i]]) {
                const Register term = product(factor, inner);
                Register& sum = slopes.at(input);
                sum = sum == none ? code_.kept(term) : code_.apply(op::add, sum, term);
            }
        }
    }

    // Where (t / tau)^0.5 or 1 / (1 + exp(1000 * t)) is flat, the chain has 0 times Inf.
    Register product(Register factor, Register slope) {
        if (factor == one_) {
            return slope;
        }
        const Register plain = slope == one_ ? factor : code_.apply(op::multiply, factor, slope);
        return builder_.life_of(factor) == Life::constant
                   ? plain
                   : code_.apply(op::where, code_.apply(op::is_finite, plain), plain, zero_);
    }

    Builder& builder_;
    Appender code_;
    Register zero_;
    Register one_;
    std::map<Register, Slopes> slopes_;
    std::map<BufferId, Slopes> buffers_;
};

}  // namespace

std::vector<Register> differentiate(Builder& builder, std::size_t start,
                                    std::span<const Register> inputs, Register output) {
    Differentiator differentiator(builder, inputs);
    differentiator.rewrite(start);
    std::vector<Register> slopes(inputs.size());
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        slopes[input] = differentiator.slope_of(output, input);
    }
    return slopes;
}

}  // namespace pinion::routine
