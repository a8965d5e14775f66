#include "array/machine/executable.hpp"

#include "array/device/macros.cl.hpp"

namespace pinion::routine {
namespace {

thread_local std::uint64_t executables_made = 0;

}  // namespace

Executable::Executable(Routine routine)
    : routine_(std::move(routine)),
      parameters_(routine_.parameters()),
      buffers_(buffer_parameters(routine_)),
      uses_float64_(routine_.uses_float64()),
      has_sweeps_(routine_.has(Instruction::Form::sweep)),
      serial_(++executables_made) {}

bool Executable::analyse(const Registers& registers, std::span<const Assumption> assumptions) {
    std::vector<std::int64_t> premises;
    for (const Register number : parameters_) {
        if (routine_.is_invariant(number) && is_tracked(routine_.type_of(number))) {
            premises.push_back(registers[number].as<std::int64_t>());
        }
    }
    for (const Assumption& assumption : assumptions) {
        premises.push_back(static_cast<std::int64_t>(assumption.range.least));
        premises.push_back(static_cast<std::int64_t>(assumption.range.greatest));
    }
    if (premises == premises_) {
        return false;
    }
    facts_ = routine::analyse(routine_, registers, assumptions);
    work_ = estimate_work(routine_, facts_);
    premises_ = std::move(premises);
    return true;
}

Machine& Executable::machine() {
    if (!machine_) {
        machine_ = std::make_unique<Machine>(routine_);
    }
    return *machine_;
}

const Kernel& Executable::kernel(Device& device, const KernelSource& source, std::string_view name,
                                 Team team, std::size_t variant,
                                 const std::function<void(Defines&)>& define) const {
    std::string key = fmt::format("{} {} {} {}", name, serial_, variant, facts_.summary);
    if (const Kernel* known = device.recall(key)) {
        return *known;
    }
    Defines defines;
    define(defines.add(macros_cl));
    write_code(defines, routine_, facts_, team, "routine");
    const Kernel& made = device.kernel(source, name, defines);
    device.remember(std::move(key), made);
    return made;
}

}  // namespace pinion::routine
