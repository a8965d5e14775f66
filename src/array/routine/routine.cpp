#include "array/routine/routine.hpp"

#include <algorithm>

#include "array/host/map.hpp"
#include "array/random/draw.hpp"

namespace pinion::routine {
namespace {

using Form = Instruction::Form;

bool has_effect(const Instruction& instruction) {
    return instruction.result == none || instruction.may_exit();
}

void drop_unread(Routine& routine) {
    std::vector<bool> is_read(routine.initial.size());
    for (const std::vector<Register>* needed :
         {&routine.outputs, &routine.kept, &routine.counters}) {
        for (const Register number : *needed) {
            is_read[number] = true;
        }
    }
    const auto is_needed = [&](const Instruction& instruction) {
        return has_effect(instruction) || is_read[instruction.result];
    };
    // Going backwards finds most in one round. A variable that a loop carries takes another.
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const std::vector<Instruction>* code : {&routine.body, &routine.prologue}) {
            for (std::size_t i = code->size(); i-- > 0;) {
                if (is_needed((*code)[i])) {
                    routine.for_each_read((*code)[i], [&](Register read) {
                        has_grown = has_grown || !is_read[read];
                        is_read[read] = true;
                    });
                }
            }
        }
    }
    std::erase_if(routine.body, std::not_fn(is_needed));
    std::erase_if(routine.prologue, std::not_fn(is_needed));
}

// `t = a + b; v = t` becomes `v = a + b`.
void merge_moves(Routine& routine) {
    std::vector<std::size_t> reads(routine.initial.size());
    for (const Instruction& instruction : routine.body) {
        routine.for_each_read(instruction, [&](Register read) { ++reads[read]; });
    }
    std::vector<Instruction> merged;
    for (const Instruction& instruction : routine.body) {
        const Register source = instruction.operands[0];
        if (instruction.form == Form::move && !merged.empty() && merged.back().result == source &&
            !merged.back().may_exit() && routine.lives[source] == Life::temporary &&
            reads[source] == 1) {
            merged.back().result = instruction.result;
        } else {
            merged.push_back(instruction);
        }
    }
    routine.body = std::move(merged);
}

}  // namespace

Error Failure::error_for(const Registers& registers) const {
    Details values{};
    std::ranges::transform(details, values.begin(),
                           [&](Register detail) { return registers[detail].as<std::int64_t>(); });
    return error(values);
}

void Routine::for_each_read(const Instruction& instruction,
                            const std::function<void(Register)>& visit) const {
    const auto visit_if_any = [&](Register number) {
        if (number != none) {
            visit(number);
        }
    };
    std::ranges::for_each(instruction.operands, visit_if_any);
    if (instruction.may_exit()) {
        std::ranges::for_each(exits[instruction.subject].failure.details, visit);
    } else if (instruction.form == Form::touch) {
        for (const Reach& reach : touches[instruction.subject].reaches) {
            std::ranges::for_each(std::array{reach.extent, reach.first, reach.last}, visit_if_any);
        }
    }
}

std::vector<Register> Routine::parameters() const {
    std::vector<Register> found;
    for (const Instruction& instruction : body) {
        for_each_read(instruction, [&](Register read) {
            if (lives[read] == Life::invariant) {
                found.push_back(read);
            }
        });
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    found.insert(found.end(), inputs.begin(), inputs.end());
    return found;
}

bool Routine::has(Form form) const {
    return std::ranges::find(body, form, &Instruction::form) != body.end();
}

bool Routine::uses_float64() const {
    bool is_used = false;
    const auto note = [&](Register number) { is_used = is_used || needs_float64(type_of(number)); };
    for (const Instruction& instruction : body) {
        for_each_read(instruction, note);
        if (instruction.result != none) {
            note(instruction.result);
        }
    }
    return is_used;
}

bool Routine::prepare(Registers& registers) const {
    for (const Instruction& instruction : prologue) {
        if (instruction.form != Form::check) {
            compute(instruction, registers, registers[instruction.result]);
        } else if (!registers[instruction.operands[0]].as<bool>()) {
            return false;
        }
    }
    return true;
}

HostLoop host_loop(const Instruction& instruction, DType operand, DType result) {
    switch (instruction.form) {
        case Form::cast:
            return cast_loop(operand, result);
        case Form::draw:
            return draw_loop(static_cast<Draw>(instruction.subject), result);
        default:
            return instruction.operation->host[index_of(operand)];
    }
}

void compute(const Instruction& instruction, const Registers& registers, Scalar& result) {
    std::array<const void*, max_arity> operands{};
    DType last = result.type();
    for (std::size_t i = 0; i < max_arity && instruction.operands[i] != none; ++i) {
        operands[i] = registers[instruction.operands[i]].data();
        last = registers[instruction.operands[i]].type();
    }
    host_loop(instruction, last, result.type())(result.data(), operands.data(), 1);
}

void tidy(Routine& routine) {
    drop_unread(routine);
    merge_moves(routine);
}

}  // namespace pinion::routine
