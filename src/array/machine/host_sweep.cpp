#include "array/machine/host_sweep.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "array/operations/table.hpp"

namespace pinion::routine {
namespace {

constexpr std::size_t most_lanes = 256;
constexpr std::size_t slot_bytes = most_lanes * 16;

// No sweep runs inside another, so a thread's sweeps share these.
thread_local std::vector<std::byte> slot_memory;

// Calls `action` with the size as a constant, so that a copy of one element is a move.
template <class Action>
void with_size(std::size_t size, const Action& action) {
    const auto is = [&]<std::int64_t Size>() {
        return size == Size && (action(std::integral_constant<std::int64_t, Size>()), true);
    };
    static_cast<void>(is.template operator()<8>() || is.template operator()<4>() ||
                      is.template operator()<1>() || is.template operator()<2>() ||
                      is.template operator()<16>());
}

// The strides count elements.
void copy_strided(std::byte* to, std::int64_t to_stride, const void* from, std::int64_t from_stride,
                  std::size_t count, std::size_t size) {
    const auto* source = static_cast<const std::byte*>(from);
    with_size(size, [&](auto bytes) {
        for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i) {
            std::memmove(to + i * to_stride * bytes, source + i * from_stride * bytes, bytes);
        }
    });
}

void gather(std::byte* to, const std::byte* from, const void* positions, std::size_t count,
            std::size_t size) {
    with_size(size, [&](auto bytes) {
        for (std::size_t i = 0; i < count; ++i) {
            const std::int64_t position = static_cast<const std::int64_t*>(positions)[i];
            std::memcpy(to + i * bytes, from + position * bytes, bytes);
        }
    });
}

void combine(HostLoop loop, void* total, const void* other, std::size_t count) {
    const std::array<const void*, 2> operands{total, other};
    loop(total, operands.data(), count);
}

}  // namespace

HostSweep::HostSweep(const Routine& routine, std::span<const Instruction> code)
    : count_(code[0].operands[0]) {
    using Form = Instruction::Form;
    std::map<Register, Slot> slots;
    const auto slot_of = [&](Register number) {
        const auto [found, is_new] = slots.try_emplace(number, slots.size());
        if (is_new && routine.lives[number] != Life::lanes) {
            repeated_.emplace_back(number, found->second);
        }
        return found->second;
    };
    for (const Instruction& instruction : code.subspan(1)) {
        const auto [a, b, c] = instruction.operands;
        const DType type = routine.type_of(instruction.result != none ? instruction.result : c);
        Step& step = steps_.emplace_back(Step{instruction, size_of(type)});
        if (instruction.form == Form::fold) {
            step.loop = instruction.operation->host[index_of(type)];
            step.operands[0] = slot_of(b);
            step.result = slots.try_emplace(a, slots.size()).first->second;
        } else if (instruction.result == none) {
            step.loop = op::add.host[index_of(type)];
            step.operands[0] = slot_of(c);
        } else if (instruction.form == Form::load || instruction.form == Form::lane) {
            step.operands[0] = a != none && b == none ? slot_of(a) : none;
            step.result = slot_of(instruction.result);
        } else {
            step.loop = host_loop(instruction, routine.type_of(b != none ? b : a), type);
            std::ranges::transform(instruction.operands, step.operands.begin(), [&](Register read) {
                return read != none ? slot_of(read) : none;
            });
            step.result = slot_of(instruction.result);
        }
    }
    values_.resize(slots.size());
    slot_memory.resize(std::max(slot_memory.size(), slots.size() * slot_bytes));
}

std::byte* HostSweep::memory_of(Slot slot) {
    std::byte* const memory = &slot_memory[slot * slot_bytes];
    values_[slot] = memory;
    return memory;
}

void HostSweep::run(Registers& registers, std::span<std::byte* const> buffers) {
    const auto count = registers[count_].as<std::int64_t>();
    if (count <= 0) {
        return;
    }
    const std::size_t width = std::min(static_cast<std::size_t>(count), most_lanes);
    for (const auto& [number, slot] : repeated_) {
        const Scalar& value = registers[number];
        copy_strided(memory_of(slot), 1, value.data(), 0, width, size_of(value.type()));
    }
    for (std::int64_t first = 0; first < count; first += std::int64_t{most_lanes}) {
        for (const Step& step : steps_) {
            run(step, first, std::min(static_cast<std::size_t>(count - first), width), registers,
                buffers);
        }
    }
    for (const Step& step : steps_) {
        if (step.instruction.form == Instruction::Form::fold) {
            finish_fold(step, width, registers[step.instruction.result]);
        }
    }
}

void HostSweep::run(const Step& step, std::int64_t first, std::size_t count,
                    const Registers& registers, std::span<std::byte* const> buffers) {
    using Form = Instruction::Form;
    const Instruction& instruction = step.instruction;
    const auto size = static_cast<std::int64_t>(step.size);
    const auto stride = [&] { return registers[instruction.operands[1]].as<std::int64_t>(); };
    const auto start = [&] {
        const auto position = registers[instruction.operands[0]].as<std::int64_t>();
        return buffers[instruction.subject] + (position + first * stride()) * size;
    };
    const void* const value = step.operands[0] != none ? values_[step.operands[0]] : nullptr;
    switch (instruction.form) {
        case Form::load:
            if (value != nullptr) {
                gather(memory_of(step.result), buffers[instruction.subject], value, count,
                       step.size);
            } else if (stride() == 1) {
                values_[step.result] = start();
            } else {
                copy_strided(memory_of(step.result), 1, start(), stride(), count, step.size);
            }
            break;
        case Form::store:
            if (stride() == 1) {
                std::memmove(start(), value, count * step.size);
            } else {
                copy_strided(start(), stride(), value, 1, count, step.size);
            }
            break;
        case Form::accumulate:
            for (std::int64_t i = 0; i < static_cast<std::int64_t>(count); ++i) {
                combine(step.loop, start() + i * stride() * size,
                        static_cast<const std::byte*>(value) + i * size, 1);
            }
            break;
        case Form::lane: {
            auto* const lanes = reinterpret_cast<std::int64_t*>(memory_of(step.result));
            std::iota(lanes, lanes + count, first);
            break;
        }
        case Form::fold:
            if (first == 0) {
                std::memcpy(memory_of(step.result), value, count * step.size);
            } else {
                combine(step.loop, memory_of(step.result), value, count);
            }
            break;
        default: {
            std::array<const void*, max_arity> operands{};
            std::ranges::transform(step.operands, operands.begin(), [&](Slot slot) {
                return slot != none ? values_[slot] : nullptr;
            });
            step.loop(memory_of(step.result), operands.data(), count);
        }
    }
}

void HostSweep::finish_fold(const Step& step, std::size_t count, Scalar& total) {
    std::byte* const parts = memory_of(step.result);
    for (; count > 1; count -= count / 2) {
        combine(step.loop, parts, parts + (count - count / 2) * step.size, count / 2);
    }
    combine(step.loop, total.data(), parts, 1);
}

}  // namespace pinion::routine
