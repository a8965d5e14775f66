#include "array/machine/machine.hpp"

#include <algorithm>
#include <bit>

#include "array/operations/table.hpp"

namespace pinion::routine {

enum class Machine::Code : std::uint8_t {
    // These go to their subject, always or in some cases.
    jump,
    unless_true,
    unless_call,
    unless_integer_less,
    unless_integer_at_most,
    unless_integer_equal,
    unless_real_less,
    unless_real_at_most,
    index,
    tick,

    exit,
    sweep,
    call,
    move,
    move_complex,
    add_integers,
    subtract_integers,
    multiply_integers,
    least_integer,
    greatest_integer,
    add_reals,
    subtract_reals,
    multiply_reals,
    divide_reals,
    integer_to_real,
    widen_int32,
    // These are in the order of the elements' sizes.
    load_1,
    load_2,
    load_4,
    load_8,
    load_16,
    store_1,
    store_2,
    store_4,
    store_8,
    store_16,
    accumulate,
};

namespace {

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

template <std::int64_t Size>
void load_element(Scalar& result, const Scalar& position, BufferId buffer, HostMemory& memory,
                  std::size_t step) {
    if (const std::byte* bytes = memory.bytes[buffer]) [[likely]] {
        std::memcpy(result.data(), bytes + get<std::int64_t>(position) * Size, Size);
    } else {
        memory.windows[step].read(*memory.arrays[buffer], get<std::int64_t>(position),
                                  result.data());
    }
}

template <std::int64_t Size>
void store_element(std::byte* bytes, const Scalar& position, const Scalar& value) {
    std::memcpy(bytes + get<std::int64_t>(position) * Size, value.data(), Size);
}

}  // namespace

// Each exit has a step at the end, and a label after the routine's own.
Machine::Machine(const Routine& routine) {
    using Form = Instruction::Form;
    std::vector<std::size_t> places(routine.labels + routine.exits.size());
    for (auto next = routine.body.begin(); next != routine.body.end(); ++next) {
        if (next->form == Form::label) {
            places[next->subject] = steps_.size();
        } else if (next->form == Form::sweep) {
            const auto end =
                std::ranges::find(next, routine.body.end(), Form::end_sweep, &Instruction::form);
            steps_.push_back({.code = Code::sweep, .subject = static_cast<Label>(sweeps_.size())});
            sweeps_.emplace_back(routine, std::span(std::exchange(next, end), end));
        } else {
            add(routine, *next);
        }
    }
    for (ExitId exit = 0; exit < routine.exits.size(); ++exit) {
        places[routine.labels + exit] = steps_.size();
        steps_.push_back({.code = Code::exit, .subject = exit});
    }
    for (Step& step : steps_) {
        if (step.code < Code::exit) {
            step.subject = static_cast<std::uint32_t>(places[step.subject]);
        }
    }
}

void Machine::add(const Routine& routine, const Instruction& instruction) {
    using Form = Instruction::Form;
    const auto [a, b, c] = instruction.operands;
    const Label exit = routine.labels + instruction.subject;
    const auto add_step = [&](Code code, std::uint32_t subject, HostLoop loop = nullptr) {
        const auto& operands = instruction.operands;
        steps_.push_back(
            {code, instruction.result, operands[0], operands[1], operands[2], subject, loop});
    };
    const auto sized = [&](Code first) {
        const std::size_t size = size_of(routine.buffers[instruction.subject].type);
        return static_cast<Code>(static_cast<int>(first) + std::countr_zero(size));
    };
    switch (instruction.form) {
        case Form::move:
            return add_step(size_of(routine.type_of(a)) > 8 ? Code::move_complex : Code::move, 0);
        case Form::cast:
        case Form::apply:
        case Form::draw:
            return add_computation(routine, instruction);
        case Form::load:
            return add_step(sized(Code::load_1), instruction.subject);
        case Form::store:
            return add_step(sized(Code::store_1), instruction.subject);
        case Form::accumulate:
            return add_step(Code::accumulate, instruction.subject,
                            op::add.host[index_of(routine.type_of(c))]);
        case Form::jump:
            return add_step(Code::jump, instruction.subject);
        case Form::branch:
            return add_test(routine, instruction, instruction.subject);
        case Form::check:
            return add_test(routine, instruction, exit);
        case Form::exit:
            return add_step(Code::exit, instruction.subject);
        case Form::index:
            return add_step(Code::index, exit);
        case Form::tick:
            return add_step(Code::tick, exit);
        default:
            return;
    }
}

void Machine::add_computation(const Routine& routine, const Instruction& instruction) {
    struct Special {
        /// Null for a cast.
        const Operation* operation;
        DType operand;
        DType result;
        Code code;
    };
    constexpr DType integer = DType::int64;
    constexpr DType real = DType::float64;
    static constexpr Special specials[] = {
        {&op::add, integer, integer, Code::add_integers},
        {&op::subtract, integer, integer, Code::subtract_integers},
        {&op::multiply, integer, integer, Code::multiply_integers},
        {&op::minimum, integer, integer, Code::least_integer},
        {&op::maximum, integer, integer, Code::greatest_integer},
        {&op::add, real, real, Code::add_reals},
        {&op::subtract, real, real, Code::subtract_reals},
        {&op::multiply, real, real, Code::multiply_reals},
        {&op::divide, real, real, Code::divide_reals},
        {nullptr, integer, real, Code::integer_to_real},
        {nullptr, DType::int32, integer, Code::widen_int32},
    };
    const auto [a, b, c] = instruction.operands;
    const DType operand = routine.type_of(b != none ? b : a);
    const DType result = routine.type_of(instruction.result);
    const auto* const special = std::ranges::find_if(specials, [&](const Special& one) {
        return instruction.form != Instruction::Form::draw &&
               one.operation == instruction.operation && one.operand == operand &&
               one.result == result;
    });
    steps_.push_back({special != std::end(specials) ? special->code : Code::call,
                      instruction.result, a, b != none ? b : a, c != none ? c : a, 0,
                      host_loop(instruction, operand, result)});
}

void Machine::add_test(const Routine& routine, const Instruction& test, Label label) {
    Step step{Code::unless_true, none, test.operands[0], test.operands[1], none, label};
    if (const Operation* comparison = test.operation) {
        if (comparison == &op::greater || comparison == &op::greater_equal) {
            comparison = comparison == &op::greater ? &op::less : &op::less_equal;
            std::swap(step.a, step.b);
        }
        const DType type = routine.type_of(step.a);
        const bool is_order = comparison == &op::less || comparison == &op::less_equal;
        const bool is_strict = comparison == &op::less;
        if (is_order && type == DType::int64) {
            step.code = is_strict ? Code::unless_integer_less : Code::unless_integer_at_most;
        } else if (is_order && type == DType::float64) {
            step.code = is_strict ? Code::unless_real_less : Code::unless_real_at_most;
        } else if (comparison == &op::equal && type == DType::int64) {
            step.code = Code::unless_integer_equal;
        } else {
            step.code = Code::unless_call;
            step.loop = comparison->host[index_of(type)];
        }
    }
    steps_.push_back(step);
}

ExitId Machine::run(Registers& registers, HostMemory& memory) {
    using Integer = std::int64_t;
    Scalar* const r = registers.data();
    const Step* const first = steps_.data();
    for (const Step* next = first;;) {
        const Step& s = *next++;
        const auto jump_unless = [&](bool holds) {
            if (!holds) [[unlikely]] {
                next = first + s.subject;
            }
        };
        const auto number = static_cast<std::size_t>(&s - first);
        switch (s.code) {
            case Code::jump:
                jump_unless(false);
                break;
            case Code::unless_true:
                jump_unless(get<bool>(r[s.a]));
                break;
            case Code::unless_call: {
                const std::array<const void*, 2> operands{r[s.a].data(), r[s.b].data()};
                bool holds = false;
                s.loop(&holds, operands.data(), 1);
                jump_unless(holds);
                break;
            }
            case Code::unless_integer_less:
                jump_unless(get<Integer>(r[s.a]) < get<Integer>(r[s.b]));
                break;
            case Code::unless_integer_at_most:
                jump_unless(get<Integer>(r[s.a]) <= get<Integer>(r[s.b]));
                break;
            case Code::unless_integer_equal:
                jump_unless(get<Integer>(r[s.a]) == get<Integer>(r[s.b]));
                break;
            case Code::unless_real_less:
                jump_unless(get<double>(r[s.a]) < get<double>(r[s.b]));
                break;
            case Code::unless_real_at_most:
                jump_unless(get<double>(r[s.a]) <= get<double>(r[s.b]));
                break;
            case Code::index: {
                const auto extent = get<Bits>(r[s.b]);
                const Bits position = get<Bits>(r[s.a]) + (get<Integer>(r[s.a]) < 0 ? extent : 0);
                put(r[s.result], position);
                jump_unless(position < extent);
                break;
            }
            case Code::tick:
                put(r[s.a], get<Integer>(r[s.a]) - get<Integer>(r[s.b]));
                jump_unless(get<Integer>(r[s.a]) >= get<Integer>(r[s.c]));
                break;
            case Code::exit:
                return s.subject;
            case Code::sweep:
                sweeps_[s.subject].run(registers, memory.bytes);
                break;
            case Code::call: {
                const std::array<const void*, 3> operands{r[s.a].data(), r[s.b].data(),
                                                          r[s.c].data()};
                s.loop(r[s.result].data(), operands.data(), 1);
                break;
            }
            case Code::move:
                put(r[s.result], get<Bits>(r[s.a]));
                break;
            case Code::move_complex:
                r[s.result] = r[s.a];
                break;
            case Code::add_integers:
                put(r[s.result], get<Bits>(r[s.a]) + get<Bits>(r[s.b]));
                break;
            case Code::subtract_integers:
                put(r[s.result], get<Bits>(r[s.a]) - get<Bits>(r[s.b]));
                break;
            case Code::multiply_integers:
                put(r[s.result], get<Bits>(r[s.a]) * get<Bits>(r[s.b]));
                break;
            case Code::least_integer:
                put(r[s.result], std::min(get<Integer>(r[s.a]), get<Integer>(r[s.b])));
                break;
            case Code::greatest_integer:
                put(r[s.result], std::max(get<Integer>(r[s.a]), get<Integer>(r[s.b])));
                break;
            case Code::add_reals:
                put(r[s.result], get<double>(r[s.a]) + get<double>(r[s.b]));
                break;
            case Code::subtract_reals:
                put(r[s.result], get<double>(r[s.a]) - get<double>(r[s.b]));
                break;
            case Code::multiply_reals:
                put(r[s.result], get<double>(r[s.a]) * get<double>(r[s.b]));
                break;
            case Code::divide_reals:
                put(r[s.result], get<double>(r[s.a]) / get<double>(r[s.b]));
                break;
            case Code::integer_to_real:
                put(r[s.result], static_cast<double>(get<Integer>(r[s.a])));
                break;
            case Code::widen_int32:
                put(r[s.result], Integer{get<std::int32_t>(r[s.a])});
                break;
            case Code::load_1:
                load_element<1>(r[s.result], r[s.a], s.subject, memory, number);
                break;
            case Code::load_2:
                load_element<2>(r[s.result], r[s.a], s.subject, memory, number);
                break;
            case Code::load_4:
                load_element<4>(r[s.result], r[s.a], s.subject, memory, number);
                break;
            case Code::load_8:
                load_element<8>(r[s.result], r[s.a], s.subject, memory, number);
                break;
            case Code::load_16:
                load_element<16>(r[s.result], r[s.a], s.subject, memory, number);
                break;
            case Code::store_1:
                store_element<1>(memory.bytes[s.subject], r[s.a], r[s.c]);
                break;
            case Code::store_2:
                store_element<2>(memory.bytes[s.subject], r[s.a], r[s.c]);
                break;
            case Code::store_4:
                store_element<4>(memory.bytes[s.subject], r[s.a], r[s.c]);
                break;
            case Code::store_8:
                store_element<8>(memory.bytes[s.subject], r[s.a], r[s.c]);
                break;
            case Code::store_16:
                store_element<16>(memory.bytes[s.subject], r[s.a], r[s.c]);
                break;
            case Code::accumulate: {
                // A tally is of int64 or float64.
                std::byte* const total = memory.bytes[s.subject] + get<Integer>(r[s.a]) * 8;
                const std::array<const void*, 2> operands{total, r[s.c].data()};
                s.loop(total, operands.data(), 1);
                break;
            }
        }
    }
}

}  // namespace pinion::routine
