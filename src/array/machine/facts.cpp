#include "array/machine/facts.hpp"

#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "array/operations/table.hpp"

namespace pinion::routine {
namespace {

// What an estimate takes for a count that depends on data.
constexpr double unknown_count = 32;

constexpr std::int64_t most_lanes_of_short_sweep = 2048;

Linear any_value_of(DType type) {
    return {.range = Interval::of(type), .is_from_data = true};
}

// For each label, the variables that the analysis follows and that may be read there before they
// are set. The others need no place in its states, and are most of them in a long routine.
std::vector<std::vector<Register>> find_live_variables(const Routine& routine) {
    using Form = Instruction::Form;
    std::vector<std::vector<Register>> at_labels(routine.labels);
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        std::set<Register> live;
        for (std::size_t i = routine.body.size(); i-- > 0;) {
            const Instruction& instruction = routine.body[i];
            if (instruction.form == Form::jump || instruction.form == Form::exit) {
                live.clear();
            }
            if (instruction.form == Form::label) {
                std::vector<Register>& known = at_labels[instruction.subject];
                has_grown = has_grown || live.size() > known.size();
                known.assign(live.begin(), live.end());
            } else if (instruction.form == Form::jump || instruction.form == Form::branch) {
                const std::vector<Register>& there = at_labels[instruction.subject];
                live.insert(there.begin(), there.end());
            }
            live.erase(instruction.result);
            routine.for_each_read(instruction, [&](Register read) {
                if (routine.lives[read] == Life::variable && is_tracked(routine.type_of(read))) {
                    live.insert(read);
                }
            });
        }
    }
    return at_labels;
}

// Runs the body on intervals, from top to bottom, until what its loops carry stops growing.
//
// Only variables differ from one path to another. Any other register has the one value that it was
// given on the way to where it is read.
class Analysis {
public:
    Analysis(const Routine& routine, const Registers& registers,
             std::span<const Assumption> assumptions)
        : routine_(routine), live_(find_live_variables(routine)), loop_heads_(routine.labels) {
        for (Register number = 0; number < registers.size(); ++number) {
            const DType type = routine.type_of(number);
            Linear value = any_value_of(type);
            if (is_tracked(type) && routine.is_invariant(number)) {
                const auto single = registers[number].as<std::int64_t>();
                value = {{single, single}};
            } else if (is_tracked(type) && routine.lives[number] == Life::variable) {
                value = {Interval::nothing()};
            }
            at_start_.push_back(value);
        }
        for (const Register input : routine.inputs) {
            at_start_[input] = any_value_of(routine.type_of(input));
        }
        for (const Assumption& assumption : assumptions) {
            at_start_[assumption.input] = {assumption.range};
        }
    }

    Facts run() {
        do {
            run_once();
        } while (has_grown_);
        for (const Facts::OfInstruction& facts : facts_.instructions) {
            facts_.summary += static_cast<char>('0' + facts.is_reached + 2 * facts.may_leave +
                                                4 * facts.is_general);
        }
        for (Register number = 0; number < facts_.ranges.size(); ++number) {
            facts_.summary += facts_.fits_int32(number) ? 'n' : 'w';
        }
        return std::move(facts_);
    }

private:
    using Form = Instruction::Form;
    /// The variables that are live at a label, on a path to it; nothing if no run takes it.
    using State = std::optional<std::vector<Linear>>;

    void run_once() {
        values_ = at_start_;
        refined_.clear();
        facts_ = {};
        facts_.instructions.resize(routine_.body.size());
        facts_.touches.resize(routine_.touches.size());
        for (Register number = 0; number < values_.size(); ++number) {
            const bool is_given =
                routine_.is_invariant(number) || routine_.lives[number] == Life::variable;
            facts_.ranges.push_back(is_given ? values_[number].range : Interval::nothing());
        }
        arrivals_.assign(routine_.labels, std::nullopt);
        is_behind_.assign(routine_.labels, false);
        has_grown_ = false;
        is_reached_ = true;
        for (std::size_t i = 0; i < routine_.body.size(); ++i) {
            if (routine_.body[i].form == Form::label) {
                arrive(routine_.body[i].subject);
            }
            if (is_reached_) {
                facts_.instructions[i].is_reached = true;
                step(routine_.body[i], facts_.instructions[i]);
            }
        }
    }

    State state(Label label) const {
        State state;
        if (is_reached_) {
            state.emplace().reserve(live_[label].size());
            for (const Register variable : live_[label]) {
                state->push_back(values_[variable]);
            }
        }
        return state;
    }

    static void include(State& state, const State& other) {
        if (state && other) {
            std::ranges::transform(*state, *other, state->begin(), &Linear::join);
        } else if (other) {
            state = other;
        }
    }

    void arrive(Label label) {
        forget_refinements();
        State& arrival = arrivals_[label];
        include(arrival, state(label));
        include(arrival, loop_heads_[label]);
        is_behind_[label] = true;
        is_reached_ = arrival.has_value();
        for (std::size_t i = 0; is_reached_ && i < live_[label].size(); ++i) {
            values_[live_[label][i]] = (*arrival)[i];
        }
    }

    void go_to(Label label) {
        if (!is_behind_[label]) {
            include(arrivals_[label], state(label));
            return;
        }
        State widened = state(label);
        std::ranges::transform(*arrivals_[label], *widened, widened->begin(), &Linear::widen);
        if (widened != arrivals_[label]) {
            has_grown_ = true;
            include(loop_heads_[label], widened);
        }
    }

    void forget_refinements() {
        for (; !refined_.empty(); refined_.pop_back()) {
            const auto& [number, before] = refined_.back();
            if (routine_.lives[number] != Life::variable) {
                values_[number] = before;
            }
        }
    }

    Linear value(Register number) const {
        if (number == none) {
            return {{0, 0}};
        }
        return values_[number].range.is_empty() ? any_value_of(routine_.type_of(number))
                                                : values_[number];
    }

    void define(Register number, Linear result) {
        const auto counter = std::ranges::find(routine_.counters, number);
        if (counter != routine_.counters.end() && !result.range.is_single()) {
            result = {result.range, {0, 0}};
            result.slopes[static_cast<std::size_t>(counter - routine_.counters.begin())] = 1;
        }
        values_[number] = result;
        facts_.ranges[number] = facts_.ranges[number].join(result.range);
    }

    // Goes on as if the condition of a branch or a check had that outcome. Gives whether it may.
    bool assume(const Instruction& test, bool outcome) {
        const Register first = test.operands[0];
        const Register second = test.operands[1];
        if (!is_tracked(routine_.type_of(first))) {
            return true;
        }
        Linear a = value(first);
        Linear b = value(second);
        refine(test.operation != nullptr ? *test.operation : op::not_equal, outcome, a, b);
        for (const auto& [number, narrowed] : {std::pair(first, a), std::pair(second, b)}) {
            if (number != none) {
                refined_.emplace_back(number, std::exchange(values_[number], narrowed));
            }
        }
        return !a.range.is_empty() && !b.range.is_empty();
    }

    void test(const Instruction& instruction, Facts::OfInstruction& facts) {
        const std::size_t kept = refined_.size();
        facts.may_leave = assume(instruction, false);
        if (facts.may_leave && instruction.form == Form::branch) {
            go_to(instruction.subject);
        }
        for (; refined_.size() > kept; refined_.pop_back()) {
            values_[refined_.back().first] = refined_.back().second;
        }
        is_reached_ = assume(instruction, true);
    }

    void index(const Instruction& instruction, Facts::OfInstruction& facts) {
        const Linear given = value(instruction.operands[0]);
        const Interval extent = value(instruction.operands[1]).range;
        facts.may_leave = !Interval{-extent.least, extent.least - 1}.contains(given.range);
        facts.is_general = given.range.least < 0;
        const Interval inside{0, std::max<Wide>(extent.greatest - 1, 0)};
        Linear position = facts.is_general ? given.flattened() : given;
        position.range = facts.is_general ? inside : given.range.meet(inside);
        define(instruction.result, position.is_flat() ? position.flattened() : position);
    }

    void operate(const Instruction& instruction, Facts::OfInstruction& facts) {
        const auto [a, b, c] = instruction.operands;
        const DType type = routine_.type_of(instruction.result);
        std::optional<Linear> result;
        if (is_tracked(type) && is_tracked(routine_.type_of(b != none ? b : a))) {
            const std::array operands{value(a), value(b), value(c)};
            if (instruction.form == Form::apply) {
                result = apply(*instruction.operation, type, operands);
            } else if (Interval::of(type).contains(operands[0].range)) {
                result = operands[0];
            }
        }
        facts.is_general = !result;
        define(instruction.result, result.value_or(any_value_of(type)));
    }

    double middle(Register number) const {
        const Linear known = value(number);
        const bool is_vague = known.is_from_data || known.range.greatest > INT64_MAX / 2;
        return is_vague ? NAN : static_cast<double>(known.range.least + known.range.greatest) / 2;
    }

    double usual_value(Register number) const {
        return std::isnan(middle(number)) ? unknown_count : middle(number);
    }

    double usual_passes(const Instruction& loop) const {
        const auto [first, last, step] = loop.operands;
        const double passes =
            first != none ? (middle(last) - middle(first)) / (step != none ? middle(step) : 1) + 1
                          : NAN;
        return std::isfinite(passes) ? std::max(passes, 0.0) : unknown_count;
    }

    void note_touch(std::uint32_t touch) {
        for (const Reach& reach : routine_.touches[touch].reaches) {
            const Wide extent = value(reach.extent).range.greatest;
            const Linear all{{0, extent - 1}};
            facts_.touches[touch].push_back(
                reach.first == none ? Facts::Ends{all, all, extent}
                                    : Facts::Ends{value(reach.first), value(reach.last), extent});
        }
    }

    void step(const Instruction& instruction, Facts::OfInstruction& facts) {
        switch (instruction.form) {
            case Form::move:
            case Form::cast:
            case Form::apply:
                operate(instruction, facts);
                break;
            case Form::jump:
                facts.may_leave = true;
                go_to(instruction.subject);
                is_reached_ = false;
                break;
            case Form::exit:
                facts.may_leave = instruction.subject != finished;
                is_reached_ = false;
                break;
            case Form::branch:
            case Form::check:
                test(instruction, facts);
                break;
            case Form::index:
                index(instruction, facts);
                break;
            case Form::loop:
            case Form::rows:
                facts.usual_count = usual_passes(instruction);
                break;
            case Form::sweep:
                lanes_ = value(instruction.operands[0]);
                facts.usual_count = usual_value(instruction.operands[0]);
                facts.is_general = lanes_.range.greatest > most_lanes_of_short_sweep;
                break;
            case Form::lane:
                define(instruction.result, {{0, std::max<Wide>(lanes_.range.greatest - 1, 0)}});
                break;
            case Form::touch:
                note_touch(instruction.subject);
                break;
            default:
                facts.may_leave = instruction.form == Form::tick;
                define_unknown(instruction);
        }
        const bool is_jump = instruction.form == Form::jump || instruction.form == Form::branch;
        facts_.may_fail = facts_.may_fail || (facts.may_leave && !is_jump);
    }

    void define_unknown(const Instruction& instruction) {
        if (instruction.result == none) {
            return;
        }
        Linear result = any_value_of(routine_.type_of(instruction.result));
        const Interval choices = value(instruction.operands[2]).range;
        if (instruction.form == Form::draw && choices.least > 0) {
            result.range = {0, choices.greatest - 1};
        }
        define(instruction.result, result.flattened());
    }

    const Routine& routine_;
    std::vector<std::vector<Register>> live_;
    std::vector<Linear> at_start_;
    /// What comes back to the top of each loop.
    std::vector<State> loop_heads_;

    // These last for one run through the body.
    Facts facts_;
    std::vector<Linear> values_;
    std::vector<State> arrivals_;
    std::vector<bool> is_behind_;
    /// What tests have narrowed since the last label, and its value before.
    std::vector<std::pair<Register, Linear>> refined_;
    /// The count of the latest sweep.
    Linear lanes_;
    bool is_reached_ = true;
    bool has_grown_ = false;
};

}  // namespace

Facts analyse(const Routine& routine, const Registers& registers,
              std::span<const Assumption> assumptions) {
    return Analysis(routine, registers, assumptions).run();
}

}  // namespace pinion::routine
