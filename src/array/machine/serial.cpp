#include "array/machine/serial.hpp"

#include <fmt/format.h>

#include <numeric>

#include "array/device/handwritten.hpp"
#include "array/graph/numbers.hpp"
#include "array/machine/serial.cl.hpp"
#include "array/operations/table.hpp"
#include "base/system.hpp"
#include "runtime/current_device.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/settings.hpp"

namespace pinion::routine {
namespace {

/// Nanoseconds, as measured on a server's core, on PoCL, and on an H100.
struct Costs {
    double start;
    double instruction;
    double access;
    double sweep;
    double lane_step;
    /// For a byte that must move to or from there.
    double transfer;
};

constexpr Costs host_costs{0, 1.5, 0, 40, 0.4, 0.1};
constexpr Costs item_costs{100'000, 0.2, 0, 5, 0.1, 0.3};
constexpr Costs group_costs{60'000, 8, 250, 500, 0.015, 0.1};

// The same for statements that are run one by one.
constexpr double walked_instruction = 50;
constexpr double host_statement = 600;
constexpr double launched_statement = 10'000;
constexpr double replayed_statement = 1500;
constexpr double round_trip = 10'000;

// A routine on the host leaves an array on its device if it reads less than this share of it.
constexpr double most_sparse_share = 1.0 / 512;

constexpr std::size_t group_size = 256;

constexpr std::int64_t host_fuel = std::int64_t{1} << 21;
constexpr std::int64_t group_fuel = std::int64_t{1} << 24;
constexpr std::int64_t item_fuel = std::int64_t{1} << 26;
// An inner loop that stops is carried on by a routine of its own, so it gets longer to end.
constexpr std::int64_t inner_fuel_share = 4;

bool is_away(const std::optional<Array>& array) {
    return array && !array->storage().is_on_host();
}

bool is_read_sparsely(const Executable& executable, BufferId buffer, const Array& array) {
    const Work& work = executable.work();
    return executable.routine().buffers[buffer].role == Buffer::Role::input &&
           !work.is_swept[buffer] &&
           work.single_accesses[buffer] <
               most_sparse_share * static_cast<double>(array.storage().count());
}

double cost_on(const Costs& costs, const Executable& executable, const Bindings& bindings) {
    const Work& work = executable.work();
    const bool is_host = &costs == &host_costs;
    double cost = costs.start + work.instructions * costs.instruction + work.sweeps * costs.sweep +
                  work.lane_steps * costs.lane_step;
    for (const BufferId buffer : executable.buffers()) {
        const std::optional<Array>& array = bindings.arrays[buffer];
        cost += work.single_accesses[buffer] * costs.access;
        if (!array ||
            (is_host ? !is_away(array)
                     : !array->storage().is_on_host() || array->storage().device() != nullptr)) {
            continue;
        }
        if (is_host && is_read_sparsely(executable, buffer, *array)) {
            cost += std::min(work.single_accesses[buffer], 16.0) * round_trip;
        } else {
            const bool returns = executable.routine().buffers[buffer].role == Buffer::Role::target;
            const auto bytes = static_cast<double>(array->storage().bytes());
            cost += (returns ? 2 : 1) * (round_trip + bytes * costs.transfer);
        }
    }
    return cost;
}

bool has_large_statements(const Work& work) {
    return work.array_statements > 0 &&
           work.lanes / work.array_statements >= static_cast<double>(settings().host_limit);
}

double cost_of_walking(const Executable& executable, const Bindings& bindings) {
    const Work& work = executable.work();
    double cost = work.instructions * walked_instruction;
    bool launches = has_large_statements(work);
    for (const BufferId buffer : executable.buffers()) {
        if (const std::optional<Array>& array = bindings.arrays[buffer]; is_away(array)) {
            launches = launches || work.is_swept[buffer];
            // A script that goes on reading elements gets the whole array.
            const double transfer = 2 * static_cast<double>(array->bytes()) * host_costs.transfer;
            cost += std::min(work.single_accesses[buffer] * round_trip, 32 * round_trip + transfer);
        }
    }
    if (!launches) {
        return cost + work.array_statements * host_statement +
               work.lane_steps * 2 * host_costs.lane_step;
    }
    return cost + work.array_statements *
                      (work.has_moving_sweep ? launched_statement : replayed_statement);
}

// A loop's numbers must not depend on where it runs. Those of its arrays do already.
bool has_hosts_bits(const Routine& routine, bool rounds_float32_division) {
    return std::ranges::all_of(routine.body, [&](const Instruction& instruction) {
        if (instruction.form != Instruction::Form::apply ||
            routine.lives[instruction.result] == Life::lanes) {
            return true;
        }
        const Operation& operation = *instruction.operation;
        const DType type = routine.type_of(instruction.operands[operation.arity - 1]);
        const bool divides = &operation == &op::divide || &operation == &op::sqrt;
        return rounds_alike(operation, type) &&
               (type != DType::float32 || !divides || rounds_float32_division);
    });
}

bool suits(const Executable& executable, const DeviceInfo& device) {
    return device.is_usable() && !device.driver.cuts_loops_short &&
           (device.has_float64 || !executable.uses_float64()) &&
           has_hosts_bits(executable.routine(), device.rounds_float32_division);
}

// PoCL's compiler does not cope with barriers among jumps.
Team team_on(const Device& device) {
    return device.is_cpu() || is_pocl(device) ? Team::item : Team::group;
}

// The quickest kernel, if that takes less than `best`.
std::optional<SerialPlace> find_kernel(const Executable& executable, const Bindings& bindings,
                                       double best) {
    const double on_item = cost_on(item_costs, executable, bindings);
    const double on_group = cost_on(group_costs, executable, bindings);
    if (std::min(on_item, on_group) >= best || !has_hosts_bits(executable.routine(), true) ||
        in_forked_child()) {
        return std::nullopt;
    }
    std::optional<SerialPlace> found;
    const auto consider = [&](Device& device) {
        const double cost = team_on(device) == Team::item ? on_item : on_group;
        if (cost < (found ? found->cost : best)) {
            found = {{}, &device, team_on(device), cost};
        }
    };
    Device* const current = find_current_device();
    if (current != nullptr && suits(executable, current->info())) {
        consider(*current);
    }
    for (const DeviceInfo& other : all_devices()) {
        if (on_item < (found ? found->cost : best) && other.type_name() == "cpu" &&
            suits(executable, other)) {
            consider(open_device(other));
        }
    }
    return found;
}

// Its steps count against the host limit, as the elements of other work do.
bool repays_kernel(double nanoseconds) {
    return nanoseconds >= 1e6 * static_cast<double>(settings().loop_limit) &&
           nanoseconds >= static_cast<double>(settings().host_limit);
}

void add_scratch(const Routine& routine, Bindings& bindings) {
    for (BufferId id = 0; id < routine.buffers.size(); ++id) {
        if (const Buffer& buffer = routine.buffers[id]; buffer.role == Buffer::Role::scratch) {
            bindings.arrays[id].emplace(buffer.type, Shape{buffer.capacity});
        }
    }
}

Access access_to(const Buffer& buffer) {
    if (buffer.role == Buffer::Role::scratch) {
        return Access::replace;
    }
    return buffer.role == Buffer::Role::input ? Access::read : Access::update;
}

ExitId run_on_host(Executable& executable, Bindings& bindings) {
    const Routine& routine = executable.routine();
    HostMemory memory{std::vector<std::byte*>(routine.buffers.size()), bindings.arrays};
    for (const BufferId buffer : executable.buffers()) {
        const Array& array = *bindings.arrays[buffer];
        const bool is_input = routine.buffers[buffer].role == Buffer::Role::input;
        if (!is_input || array.storage().is_on_host() ||
            !is_read_sparsely(executable, buffer, array)) {
            memory.bytes[buffer] = array.storage().host(access_to(routine.buffers[buffer]));
        }
    }
    return executable.machine().run(bindings.registers, memory);
}

void define_serial(Defines& defines, const Executable& executable, Team team, std::size_t items) {
    const Routine& routine = executable.routine();
    const auto slot = [&](Register number, std::size_t place) {
        return fmt::format("SLOT({}, {})", opencl_name(routine.type_of(number)), place);
    };
    std::string buffers;
    std::vector<std::string> arguments;
    for (const BufferId buffer : executable.buffers()) {
        buffers += declare_buffer(routine, buffer, team) + ", ";
        arguments.push_back(fmt::format("b{}", buffer));
    }
    for (std::size_t i = 0; i < executable.parameters().size(); ++i) {
        arguments.push_back(slot(executable.parameters()[i], i));
    }
    if (team == Team::group) {
        arguments.emplace_back("shared");
    }
    std::string save;
    for (std::size_t i = 0; i < routine.outputs.size(); ++i) {
        save += fmt::format("{} = result.r{}; ", slot(routine.outputs[i], i), routine.outputs[i]);
    }
    defines.add("BUFFERS", buffers)
        .add("ARGUMENTS", fmt::to_string(fmt::join(arguments, ", ")))
        .add("SAVE", save)
        .add("GROUP", static_cast<long long>(items));
}

std::pair<const Kernel*, std::size_t> serial_kernel(const Executable& executable, Device& device,
                                                    Team team) {
    return with_fitting_groups([&] {
        const std::size_t items = team == Team::group ? device.group_size(group_size) : 1;
        const Team own = items > 1 ? team : Team::item;
        const Kernel& kernel = executable.kernel(
            device, serial_cl, "serial", own, items,
            [&](Defines& defines) { define_serial(defines, executable, own, items); });
        device.wait_for(kernel);
        check_groups_fit(kernel, Range::groups(1, items));
        return std::pair(std::addressof(kernel), items);
    });
}

ExitId run_on_device(const Executable& executable, Bindings& bindings, const SerialPlace& place) {
    using Slot = std::array<std::uint64_t, 2>;
    const Routine& routine = executable.routine();
    Device& device = *place.device;
    const auto [kernel, items] = serial_kernel(executable, device, place.team);

    std::vector<KernelArg> arguments;
    for (const BufferId buffer : executable.buffers()) {
        Storage& storage = bindings.arrays[buffer]->storage();
        arguments.emplace_back(storage.count() > 0
                                   ? storage.buffer(device, access_to(routine.buffers[buffer]))
                                   : nullptr);
    }
    std::vector<Slot> state(1 + std::max(executable.parameters().size(), routine.outputs.size()));
    for (std::size_t i = 0; i < executable.parameters().size(); ++i) {
        std::memcpy(&state[1 + i], bindings.registers[executable.parameters()[i]].data(),
                    sizeof(Slot));
    }
    const std::size_t bytes = state.size() * sizeof(Slot);
    const Block block = device.allocate(bytes);
    arguments.emplace_back(block.buffer());
    device.upload(block.buffer(), 0, state.data(), bytes);
    device.launch(*kernel, Range::groups(1, items), arguments);
    device.download(block.buffer(), 0, state.data(), bytes);
    for (std::size_t i = 0; i < routine.outputs.size(); ++i) {
        std::memcpy(bindings.registers[routine.outputs[i]].data(), &state[1 + i], sizeof(Slot));
    }
    return static_cast<ExitId>(state[0][0]);
}

// Left where they are, they would draw the script's later work there.
void fetch_targets(const Routine& routine, const Bindings& bindings, const Device& device) {
    for (BufferId id = 0; id < routine.buffers.size(); ++id) {
        const std::optional<Array>& array = bindings.arrays[id];
        if (routine.buffers[id].role == Buffer::Role::target &&
            (array->size() < settings().host_limit || &device != find_current_device())) {
            array->host_bytes();
        }
    }
}

}  // namespace

// If that is wrong, the run is soon over, and the next is not taken for brief.
bool belongs_on_host(const Executable& executable, const Bindings& bindings, Spending spending) {
    const bool is_plain = !repays_kernel(spending.so_far) && !executable.has_sweeps();
    const bool was_brief = spending.on_last_run > 0 && spending.on_last_run < item_costs.start &&
                           settings().loop_limit > 0;
    return (is_plain || was_brief) && spending.to_start == 0 &&
           std::ranges::none_of(bindings.arrays, is_away);
}

SerialPlace choose_place(const Executable& executable, const Bindings& bindings,
                         Spending spending) {
    const Work& work = executable.work();
    if (has_large_statements(work) && !work.has_moving_sweep) {
        return {"each pass does the same work on whole arrays, which suits their own kernels"};
    }
    const double walking = cost_of_walking(executable, bindings);
    const double on_host = cost_on(host_costs, executable, bindings) + spending.to_start;
    SerialPlace best{"it does too little to repay moving its arrays", nullptr, Team::item, walking};
    if (on_host <= walking) {
        best = {.cost = on_host - work.instructions * host_costs.instruction};
    }
    // The host's own time counts as it goes, since a loop may end long before it is expected to.
    if (!repays_kernel(spending.so_far + best.cost)) {
        return best;
    }
    const double to_beat = settings().loop_limit == 0 ? INFINITY : std::min(walking, on_host) * 0.8;
    return find_kernel(executable, bindings, to_beat).value_or(best);
}

SerialRun run_serial(Executable& executable, Bindings& bindings, const SerialPlace& place,
                     const Fuel& fuel) {
    const std::int64_t kernel_fuel = place.team == Team::group ? group_fuel : item_fuel;
    const std::int64_t given = place.device != nullptr ? kernel_fuel : host_fuel;
    bindings.registers[fuel.left] = Scalar(given);
    bindings.registers[fuel.floor] = Scalar(-inner_fuel_share * given);
    add_scratch(executable.routine(), bindings);
    const ExitId exit = place.device != nullptr ? run_on_device(executable, bindings, place)
                                                : run_on_host(executable, bindings);
    if (place.device != nullptr && exit == finished) {
        fetch_targets(executable.routine(), bindings, *place.device);
    }
    return {exit, given - bindings.registers[fuel.left].as<std::int64_t>()};
}

}  // namespace pinion::routine
