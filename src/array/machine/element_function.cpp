#include "array/machine/element_function.hpp"

#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "runtime/settings.hpp"

namespace pinion::routine {
namespace {

// One node must fit the arguments of a kernel, whatever the layouts of its operands.
constexpr std::size_t most_fused_bytes = 600;

// The routine with a pass for each element. The new buffers follow its own: those of the elements,
// and then those of the results.
Routine with_accesses(Routine routine) {
    using Form = Instruction::Form;
    const auto add_variable = [&] {
        routine.initial.emplace_back(DType::int64);
        routine.lives.push_back(Life::variable);
        return static_cast<Register>(routine.lives.size() - 1);
    };
    const auto add_buffer = [&](Buffer::Role role, Register number) {
        routine.buffers.push_back({role, routine.type_of(number)});
        return static_cast<BufferId>(routine.buffers.size() - 1);
    };
    const Register row = add_variable();
    const Register column = add_variable();
    std::vector<Instruction> loads;
    for (const Register input : std::exchange(routine.inputs, {row, column})) {
        const bool is_counter = !routine.counters.empty() && input == routine.counters[0];
        loads.push_back(is_counter ? Instruction{Form::move, input, {column, none, none}}
                                   : Instruction{Form::load,
                                                 input,
                                                 {column, none, none},
                                                 nullptr,
                                                 add_buffer(Buffer::Role::input, input)});
    }
    routine.body.insert(routine.body.begin(), loads.begin(), loads.end());
    for (const Register output : std::exchange(routine.outputs, {})) {
        routine.body.insert(routine.body.end() - 1, {Form::store,
                                                     none,
                                                     {column, none, output},
                                                     nullptr,
                                                     add_buffer(Buffer::Role::target, output)});
    }
    return routine;
}

// `whole` is what `with_accesses` gave for `single`.
ParallelRun prepare_run(const Routine& single, Executable& whole, Bindings& bindings,
                        std::span<const Array> operands, const Shape& shape) {
    bindings.registers.resize(whole.routine().initial.size(), Scalar(DType::int64));
    for (const Array& operand : operands) {
        const Array elements = stretch(operand, shape);
        bindings.arrays.emplace_back(is_whole(elements) ? elements : copy(elements));
    }
    for (const Register output : single.outputs) {
        bindings.arrays.emplace_back(Array(single.type_of(output), shape));
    }
    const Passes passes{1, shape.product()};
    whole.analyse(bindings.registers, assumptions_for(whole.routine(), passes));
    return {whole, bindings, passes};
}

std::vector<Array> results_in(const Bindings& bindings, const Routine& single) {
    std::vector<Array> results;
    for (const std::optional<Array>& result :
         std::span(bindings.arrays).last(single.outputs.size())) {
        results.push_back(*result);
    }
    return results;
}

bool have_same_code(const Routine& a, const Routine& b) {
    if (a.body != b.body || a.lives != b.lives) {
        return false;
    }
    for (Register number = 0; number < a.lives.size(); ++number) {
        if (a.type_of(number) != b.type_of(number) ||
            (a.lives[number] == Life::constant && !a.initial[number].is_same(b.initial[number]))) {
            return false;
        }
    }
    return true;
}

// A kernel has only the code that `facts` leave, but the host runs all of it.
const FusedFunction& intern(const Routine& routine, const Facts& facts) {
    // Plans and kernels know one by its address for as long as the thread lives.
    thread_local std::multimap<std::string, FusedFunction> functions;
    Defines defines;
    write_code(defines, routine, facts, Team::item, "each");
    const auto [first, last] = functions.equal_range(defines.generated());
    const auto found = std::find_if(first, last, [&](const auto& entry) {
        return have_same_code(entry.second.routine(), routine);
    });
    return found != last
               ? found->second
               : functions.emplace(defines.generated(), FusedFunction(routine, facts))->second;
}

}  // namespace

FusedFunction::FusedFunction(Routine routine, Facts facts)
    : routine_(std::move(routine)),
      facts_(std::move(facts)),
      parameters_(routine_.parameters()),
      has_loops_(routine_.has(Instruction::Form::loop) || routine_.has(Instruction::Form::sweep)) {
    // Its errors may hold values of a script, which it outlasts.
    for (Exit& exit : routine_.exits) {
        exit.failure.error = nullptr;
    }
}

void FusedFunction::write(Defines& defines, std::string_view name) const {
    write_code(defines, routine_, facts_, Team::item, name);
}

Array FusedFunction::compute_on_host(std::span<const Array> operands, std::size_t result) const {
    Bindings bindings(routine_);
    const std::size_t invariants = parameters_.size() - routine_.inputs.size();
    for (std::size_t i = 0; i < invariants; ++i) {
        bindings.registers[parameters_[i]] = operands[i].item();
    }
    Executable whole(with_accesses(routine_));
    ParallelRun run = prepare_run(routine_, whole, bindings, operands.subspan(invariants),
                                  operands.back().shape());
    run.stay_on_host();
    run.run([] {});
    return results_in(bindings, routine_)[result];
}

ElementFunction::ElementFunction(Routine routine) : single_(std::move(routine)) {}

const FusedFunction* ElementFunction::fused_for(const Registers& registers, const Shape& shape) {
    const Routine& routine = single_.routine();
    const std::size_t bytes =
        16 * single_.parameters().size() + 8 * (shape.size() + 1) * routine.inputs.size();
    if (!single_.buffers().empty() || !routine.counters.empty() || bytes > most_fused_bytes) {
        return nullptr;
    }
    if (single_.analyse(registers, {})) {
        fused_ = nullptr;
    }
    if (fused_ == nullptr && !single_.facts().may_fail) {
        fused_ = &intern(routine, single_.facts());
    }
    return fused_;
}

std::vector<Array> ElementFunction::apply(Bindings bindings, std::span<const Array> operands,
                                          const Shape& shape,
                                          const std::function<void()>& interrupt) {
    const Routine& routine = single_.routine();
    std::vector<Array> results;
    const FusedFunction* fused =
        shape.product() > 0 ? fused_for(bindings.registers, shape) : nullptr;
    if (fused != nullptr) {
        std::vector<Array> all;
        for (const Register number : fused->parameters()) {
            if (routine.is_invariant(number)) {
                all.emplace_back(bindings.registers[number]);
            }
        }
        all.insert(all.end(), operands.begin(), operands.end());
        std::vector<const Array*> pointers(all.size());
        std::ranges::transform(all, pointers.begin(), [](const Array& one) { return &one; });
        const DType type = single_.uses_float64() ? DType::float64 : DType::float32;
        const Device* device =
            choose_device(weigh(single_.work(), shape.product()), type, pointers);
        // A fused kernel may overwrite its inputs, so it must not fail.
        if (device != nullptr && !device->info().driver.cuts_loops_short) {
            for (std::size_t i = 0; i < routine.outputs.size(); ++i) {
                results.push_back(
                    defer_call(*fused, i, routine.type_of(routine.outputs[i]), shape, pointers));
            }
            return results;
        }
    }
    if (!whole_) {
        whole_.emplace(with_accesses(routine));
    }
    ParallelRun run = prepare_run(routine, *whole_, bindings, operands, shape);
    if (fused != nullptr || shape.product() == 0) {
        run.stay_on_host();
    }
    run.run(interrupt);
    return results_in(bindings, routine);
}

}  // namespace pinion::routine
