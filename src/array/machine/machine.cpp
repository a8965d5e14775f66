#include "array/machine/machine.hpp"

#include <algorithm>
#include <bit>

#include "array/operations/table.hpp"

namespace pinion::routine {

struct MachineStep {
    struct Context {
        Registers& registers;
        HostMemory& memory;
        std::vector<HostSweep>& sweeps;
        /// Those of a call. In a step's own frame, they would keep it from ending in a jump.
        std::array<const void*, max_arity> operands{};
        bool outcome = false;
        ExitId exit = finished;
    };

    /// It ends by calling the next step, which a compiler makes a jump. One that goes elsewhere
    /// gives that step instead, so the stack stays shallow in any case. An exit gives null.
    using Run = const MachineStep* (*)(const MachineStep& step, Scalar* r, Context& context);

    Run run;
    Register result = none;
    Register a = none;
    Register b = none;
    Register c = none;
    /// A buffer, a sweep, an exit or a label.
    std::uint32_t subject = 0;
    HostLoop loop = nullptr;
    const MachineStep* target = nullptr;
};

namespace {
namespace steps {

using Step = MachineStep;
using Context = Step::Context;
using Integer = std::int64_t;
// Integers are read as unsigned where their arithmetic wraps.
using Bits = std::uint64_t;

template <class T>
T get(const Scalar& from) {
    T value;
    std::memcpy(&value, from.data(), sizeof(T));
    return value;
}

template <class T>
void put(Scalar& into, T value) {
    std::memcpy(into.data(), &value, sizeof(T));
}

const Step* go_on(const Step& s, Scalar* r, Context& context) {
    const Step& next = (&s)[1];
    return next.run(next, r, context);
}

const Step* jump(const Step& s, Scalar* /*r*/, Context& /*context*/) {
    return s.target;
}

const Step* leave(const Step& s, Scalar* /*r*/, Context& context) {
    context.exit = s.subject;
    return nullptr;
}

const Step* sweep(const Step& s, Scalar* r, Context& context) {
    context.sweeps[s.subject].run(context.registers, context.memory.bytes);
    return go_on(s, r, context);
}

const Step* call(const Step& s, Scalar* r, Context& context) {
    context.operands = {r[s.a].data(), r[s.b].data(), r[s.c].data()};
    s.loop(r[s.result].data(), context.operands.data(), 1);
    return go_on(s, r, context);
}

template <class T, class Operator>
const Step* operate(const Step& s, Scalar* r, Context& context) {
    put(r[s.result], Operator{}(get<T>(r[s.a]), get<T>(r[s.b])));
    return go_on(s, r, context);
}

template <class From, class To>
const Step* convert_to(const Step& s, Scalar* r, Context& context) {
    put(r[s.result], static_cast<To>(get<From>(r[s.a])));
    return go_on(s, r, context);
}

template <std::size_t Size>
const Step* move(const Step& s, Scalar* r, Context& context) {
    std::memcpy(r[s.result].data(), r[s.a].data(), Size);
    return go_on(s, r, context);
}

const Step* test_truth(const Step& s, Scalar* r, Context& context) {
    return get<bool>(r[s.a]) ? go_on(s, r, context) : s.target;
}

const Step* test_by_call(const Step& s, Scalar* r, Context& context) {
    context.operands = {r[s.a].data(), r[s.b].data()};
    s.loop(&context.outcome, context.operands.data(), 1);
    return context.outcome ? go_on(s, r, context) : s.target;
}

template <class T, class Comparison>
const Step* test(const Step& s, Scalar* r, Context& context) {
    return Comparison{}(get<T>(r[s.a]), get<T>(r[s.b])) ? go_on(s, r, context) : s.target;
}

const Step* resolve_index(const Step& s, Scalar* r, Context& context) {
    const auto extent = get<Bits>(r[s.b]);
    const Bits position = get<Bits>(r[s.a]) + (get<Integer>(r[s.a]) < 0 ? extent : 0);
    put(r[s.result], position);
    return position < extent ? go_on(s, r, context) : s.target;
}

const Step* tick(const Step& s, Scalar* r, Context& context) {
    const Integer left = get<Integer>(r[s.a]) - get<Integer>(r[s.b]);
    put(r[s.a], left);
    return left >= get<Integer>(r[s.c]) ? go_on(s, r, context) : s.target;
}

[[gnu::noinline]] const Step* load_from_device(const Step& s, Scalar* r, Context& context) {
    HostMemory& memory = context.memory;
    memory.windows[&s].read(*memory.arrays[s.subject], get<Integer>(r[s.a]), r[s.result].data());
    return &s + 1;
}

template <Integer Size>
const Step* load(const Step& s, Scalar* r, Context& context) {
    const std::byte* const bytes = context.memory.bytes[s.subject];
    if (bytes == nullptr) {
        return load_from_device(s, r, context);
    }
    std::memcpy(r[s.result].data(), bytes + get<Integer>(r[s.a]) * Size, Size);
    return go_on(s, r, context);
}

template <Integer Size>
const Step* store(const Step& s, Scalar* r, Context& context) {
    std::memcpy(context.memory.bytes[s.subject] + get<Integer>(r[s.a]) * Size, r[s.c].data(), Size);
    return go_on(s, r, context);
}

// A tally is of int64 or float64.
const Step* accumulate(const Step& s, Scalar* r, Context& context) {
    std::byte* const total = context.memory.bytes[s.subject] + get<Integer>(r[s.a]) * 8;
    context.operands = {total, r[s.c].data()};
    s.loop(total, context.operands.data(), 1);
    return go_on(s, r, context);
}

/// By the size of an element: 1, 2, 4, 8 or 16 bytes.
using BySize = std::array<Step::Run, 5>;
constexpr BySize moves{move<1>, move<2>, move<4>, move<8>, move<16>};
constexpr BySize loads{load<1>, load<2>, load<4>, load<8>, load<16>};
constexpr BySize stores{store<1>, store<2>, store<4>, store<8>, store<16>};

Step::Run for_type(const BySize& runs, DType type) {
    return runs[static_cast<std::size_t>(std::countr_zero(size_of(type)))];
}

template <class T>
Step::Run own_arithmetic(const Operation* operation) {
    if (operation == &op::add || operation == &op::subtract) {
        return operation == &op::add ? operate<T, std::plus<T>> : operate<T, std::minus<T>>;
    }
    if (std::is_floating_point_v<T> && operation == &op::divide) {
        return operate<T, std::divides<T>>;
    }
    return operation == &op::multiply ? operate<T, std::multiplies<T>> : call;
}

// The step has its operands in the order of `<` or `<=`.
template <class T>
Step::Run own_test(const Operation* comparison) {
    if (comparison == &op::equal || comparison == &op::not_equal) {
        return comparison == &op::equal ? test<T, std::equal_to<T>> : test<T, std::not_equal_to<T>>;
    }
    return comparison == &op::less ? test<T, std::less<T>> : test<T, std::less_equal<T>>;
}

Step::Run run_for_cast(DType from, DType to) {
    if (to == DType::float64 && (from == DType::int64 || from == DType::float32)) {
        return from == DType::int64 ? convert_to<Integer, double> : convert_to<float, double>;
    }
    if (to == DType::int64 && (from == DType::int32 || from == DType::uint8)) {
        return from == DType::int32 ? convert_to<std::int32_t, Integer>
                                    : convert_to<std::uint8_t, Integer>;
    }
    return call;
}

Step computation(const Routine& routine, const Instruction& instruction) {
    const auto [a, b, c] = instruction.operands;
    const DType type = routine.type_of(b != none ? b : a);
    const DType result = routine.type_of(instruction.result);
    Step step{call, instruction.result, a, b != none ? b : a, c != none ? c : a};
    step.loop = host_loop(instruction, type, result);
    if (instruction.form == Instruction::Form::cast) {
        step.run = run_for_cast(type, result);
    } else if (type == DType::int64) {
        step.run = own_arithmetic<Bits>(instruction.operation);
    } else if (kind_of(type) == Kind::real) {
        step.run = type == DType::float64 ? own_arithmetic<double>(instruction.operation)
                                          : own_arithmetic<float>(instruction.operation);
    }
    return step;
}

Step condition(const Routine& routine, const Instruction& instruction) {
    Step step{test_truth, none, instruction.operands[0], instruction.operands[1]};
    const Operation* comparison = instruction.operation;
    if (comparison == nullptr) {
        return step;
    }
    if (comparison == &op::greater || comparison == &op::greater_equal) {
        comparison = comparison == &op::greater ? &op::less : &op::less_equal;
        std::swap(step.a, step.b);
    }
    const DType type = routine.type_of(step.a);
    step.loop = comparison->host[index_of(type)];
    step.run = type == DType::int64     ? own_test<Integer>(comparison)
               : type == DType::float64 ? own_test<double>(comparison)
                                        : test_by_call;
    return step;
}

// Nothing for an instruction that does nothing.
std::optional<Step> step_for(const Routine& routine, const Instruction& instruction) {
    using Form = Instruction::Form;
    const auto [a, b, c] = instruction.operands;
    Step step{nullptr, instruction.result, a, b, c, instruction.subject};
    switch (instruction.form) {
        case Form::cast:
        case Form::apply:
        case Form::draw:
            return computation(routine, instruction);
        case Form::branch:
        case Form::check:
            return condition(routine, instruction);
        case Form::move:
            step.run = for_type(moves, routine.type_of(a));
            return step;
        case Form::load:
        case Form::store:
            step.run = for_type(instruction.form == Form::load ? loads : stores,
                                routine.buffers[instruction.subject].type);
            return step;
        case Form::accumulate:
            step.run = accumulate;
            step.loop = op::add.host[index_of(routine.type_of(c))];
            return step;
        case Form::jump:
        case Form::exit:
            step.run = jump;
            return step;
        case Form::index:
        case Form::tick:
            step.run = instruction.form == Form::index ? resolve_index : tick;
            return step;
        default:
            return std::nullopt;
    }
}

}  // namespace steps
}  // namespace

// Each exit has a step at the end, and a label after the routine's own.
Machine::Machine(const Routine& routine) {
    using Form = Instruction::Form;
    std::vector<std::size_t> places(routine.labels + routine.exits.size());
    std::vector<std::pair<std::size_t, Label>> jumps;
    for (auto next = routine.body.begin(); next != routine.body.end(); ++next) {
        if (next->form == Form::label) {
            places[next->subject] = steps_.size();
        } else if (next->form == Form::sweep) {
            const auto end =
                std::ranges::find(next, routine.body.end(), Form::end_sweep, &Instruction::form);
            steps_.push_back({.run = steps::sweep, .subject = static_cast<Label>(sweeps_.size())});
            sweeps_.emplace_back(routine, std::span(std::exchange(next, end), end));
        } else if (const std::optional<MachineStep> step = steps::step_for(routine, *next)) {
            if (next->may_exit() || next->form == Form::jump || next->form == Form::branch) {
                jumps.emplace_back(steps_.size(),
                                   next->subject + (next->may_exit() ? routine.labels : 0));
            }
            steps_.push_back(*step);
        }
    }
    for (ExitId exit = 0; exit < routine.exits.size(); ++exit) {
        places[routine.labels + exit] = steps_.size();
        steps_.push_back({.run = steps::leave, .subject = exit});
    }
    for (const auto& [from, label] : jumps) {
        steps_[from].target = &steps_[places[label]];
    }
}

Machine::~Machine() = default;

ExitId Machine::run(Registers& registers, HostMemory& memory) {
    MachineStep::Context context{registers, memory, sweeps_};
    Scalar* const r = registers.data();
    for (const MachineStep* step = steps_.data(); step != nullptr;) {
        step = step->run(*step, r, context);
    }
    return context.exit;
}

}  // namespace pinion::routine
