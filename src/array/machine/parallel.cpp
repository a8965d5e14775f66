#include "array/machine/parallel.hpp"

#include <fmt/format.h>

#include "array/core/placement.hpp"
#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/machine/parallel.cl.hpp"
#include "array/machine/tallies.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/join.hpp"

namespace pinion::routine {
namespace {

constexpr std::int64_t most_passes_in_launch = std::int64_t{1} << 30;
constexpr std::int64_t passes_between_interrupts = 4096;

constexpr std::int64_t cpu_items = 256;
constexpr std::int64_t items_per_gpu_unit = 2048;
constexpr std::size_t gpu_group_size = 128;

// Every device takes 1024, of which the kernel needs some for itself.
constexpr std::size_t most_argument_bytes = 960;

constexpr std::int64_t words_per_real_tally = 3;
constexpr std::int64_t report_words = 2 + Failure::most_details;
constexpr std::uint32_t no_failure = ~std::uint32_t{0};

Array zeros_on_host(DType type, const Shape& shape) {
    Array zeros(type, shape);
    std::memset(zeros.writable_host_bytes(), 0, zeros.bytes());
    return zeros;
}

void define_parallel(Defines& defines, const Executable& executable) {
    const Routine& routine = executable.routine();
    std::string parameters;
    std::vector<std::string> arguments;
    std::size_t bytes = sizeof(cl_mem) * (executable.buffers().size() + routine.outputs.size());
    for (const BufferId buffer : executable.buffers()) {
        parameters += declare_buffer(routine, buffer, Team::item) + ", ";
        arguments.push_back(fmt::format("b{}", buffer));
    }
    for (const Register number : executable.parameters()) {
        if (number == routine.inputs[0] || number == routine.inputs[1]) {
            arguments.emplace_back(number == routine.inputs[0] ? "row" : "column");
        } else {
            parameters += fmt::format("{} r{}, ", opencl_name(routine.type_of(number)), number);
            arguments.push_back(fmt::format("r{}", number));
            bytes += std::max<std::size_t>(size_of(routine.type_of(number)), 8);
        }
    }
    if (bytes > most_argument_bytes) {
        throw Error({"LIMIT", "SIZE"},
                    "one kernel may use about {} arrays and numbers from outside",
                    most_argument_bytes / 8);
    }
    if (tallies_reals(routine)) {
        arguments.emplace_back("phase");
    }
    std::string carry;
    std::string save;
    for (const Register total : routine.outputs) {
        parameters +=
            fmt::format("global {}* parts{}, ", opencl_name(routine.type_of(total)), total);
        carry += fmt::format("r{0} = result.r{0}; ", total);
        save += fmt::format("parts{0}[item] = r{0}; ", total);
    }
    defines.add("PARAMETERS", parameters)
        .add("ARGUMENTS", fmt::to_string(fmt::join(arguments, ", ")))
        .add("CARRY", carry)
        .add("SAVE", save)
        .add("MAY_FAIL", executable.facts().may_fail ? 1 : 0)
        .add("MAY_STALL", routine.has(Instruction::Form::tick) ? 1 : 0);
}

Array finish_reals(Device& device, const Array& words, const Shape& shape) {
    Array sums(DType::float64, shape);
    if (sums.size() > 0) {
        const Kernel& kernel = device.kernel(tallies_cl, "finish_reals", Defines().add(macros_cl));
        device.launch(kernel,
                      Range::covering(static_cast<std::size_t>(sums.size()), device.group_size(64)),
                      {sums.output(device), words.input(device), sums.size()});
    }
    return sums;
}

}  // namespace

std::array<Assumption, 2> assumptions_for(const Routine& routine, Passes passes) {
    return {
        {{routine.inputs[0], {0, passes.rows - 1}}, {routine.inputs[1], {0, passes.columns - 1}}}};
}

ParallelRun::ParallelRun(Executable& executable, Bindings& bindings, Passes passes)
    : executable_(executable),
      routine_(executable.routine()),
      bindings_(bindings),
      passes_(passes) {
    std::vector<const Array*> operands;
    for (const BufferId buffer : executable.buffers()) {
        operands.push_back(&*bindings.arrays[buffer]);
    }
    device_ = choose_device(weigh(executable.work(), passes.count()),
                            executable.uses_float64() ? DType::float64 : DType::float32, operands);
}

bool ParallelRun::works_in_place() const {
    const bool is_one_launch = passes_.count() <= most_passes_in_launch && !tallies_reals(routine_);
    const bool may_be_cut_short = device_ != nullptr && device_->info().driver.cuts_loops_short;
    return !executable_.facts().may_fail && !may_be_cut_short &&
           (device_ != nullptr ? is_one_launch : passes_.count() <= passes_between_interrupts);
}

std::vector<Array> ParallelRun::run(const std::function<void()>& interrupt) {
    given_ = bindings_.arrays;
    return device_ != nullptr ? run_on_device(interrupt) : run_on_host(interrupt);
}

// A new array has nothing to keep.
void ParallelRun::copy_targets() {
    for (BufferId id = 0; id < routine_.buffers.size() && !works_in_place(); ++id) {
        if (routine_.buffers[id].role == Buffer::Role::target && !given_[id]->is_new()) {
            bindings_.arrays[id] =
                device_ != nullptr ? to_device(*given_[id]) : to_host(*given_[id]);
        }
    }
}

std::vector<Array> ParallelRun::run_on_host(const std::function<void()>& interrupt) {
    copy_targets();
    HostMemory memory{std::vector<std::byte*>(routine_.buffers.size())};
    std::vector<Array> scratch;
    for (BufferId id = 0; id < routine_.buffers.size(); ++id) {
        if (const Buffer& buffer = routine_.buffers[id]; buffer.role == Buffer::Role::scratch) {
            memory.bytes[id] =
                scratch.emplace_back(buffer.type, Shape{buffer.capacity}).writable_host_bytes();
        }
    }
    for (const BufferId id : executable_.buffers()) {
        const Buffer& buffer = routine_.buffers[id];
        Array& array = *bindings_.arrays[id];
        if (buffer.role == Buffer::Role::tally) {
            array = zeros_on_host(buffer.type, array.shape());
        }
        memory.bytes[id] = buffer.role == Buffer::Role::input ? array.storage().host(Access::read)
                                                              : array.writable_host_bytes();
    }
    Machine& machine = executable_.machine();
    Registers& registers = bindings_.registers;
    for (std::int64_t row = 0, pass = 0; row < passes_.rows; ++row) {
        registers[routine_.inputs[0]] = Scalar(row);
        for (std::int64_t column = 0; column < passes_.columns; ++column, ++pass) {
            if (pass % passes_between_interrupts == 0 && pass > 0) {
                interrupt();
            }
            registers[routine_.inputs[1]] = Scalar(column);
            if (const ExitId id = machine.run(registers, memory); id != finished) {
                const Exit& exit = routine_.exits[id];
                throw PassFailure{exit.failure.error_for(registers), exit.place, pass};
            }
        }
    }
    std::vector<Array> totals;
    for (const Register total : routine_.outputs) {
        totals.push_back(Array(registers[total]).with_mark(Mark::none));
    }
    return totals;
}

std::vector<Array> ParallelRun::run_on_device(const std::function<void()>& interrupt) {
    const auto is_tally = [&](BufferId id) {
        return routine_.buffers[id].role == Buffer::Role::tally;
    };
    const auto is_real = [&](BufferId id) { return !is_exact(routine_.buffers[id].type); };
    for (const BufferId id : executable_.buffers()) {
        if (is_tally(id)) {
            const Shape& shape = given_[id]->shape();
            const Array& words = bindings_.arrays[id].emplace(
                DType::int64, is_real(id) ? Shape{shape.product() * words_per_real_tally} : shape);
            clear_on_device(words, *device_);
        }
    }
    if (tallies_reals(routine_)) {
        run_phase(0, interrupt);
        for (const BufferId id : executable_.buffers()) {
            if (is_tally(id) && !is_real(id)) {
                clear_on_device(*bindings_.arrays[id], *device_);
            }
        }
    }
    std::vector<Array> totals = run_phase(1, interrupt);
    for (const BufferId id : executable_.buffers()) {
        if (is_tally(id) && is_real(id)) {
            bindings_.arrays[id] =
                finish_reals(*device_, *bindings_.arrays[id], given_[id]->shape());
        }
    }
    return totals;
}

std::vector<Array> ParallelRun::run_phase(int phase, const std::function<void()>& interrupt) {
    copy_targets();
    const Array report(DType::int64, {report_words});
    // A launch has whole rows, or a part of one.
    const std::int64_t rows = most_passes_in_launch / passes_.columns;
    std::vector<Array> totals;
    for (std::int64_t first = 0, count = 0; first < passes_.count(); first += count) {
        if (first > 0) {
            device_->finish();
            interrupt();
        }
        count = rows > 0
                    ? std::min(rows * passes_.columns, passes_.count() - first)
                    : std::min(most_passes_in_launch, passes_.columns - first % passes_.columns);
        std::vector<Array> parts = launch(first, count, phase, report);
        if (executable_.facts().may_fail) {
            const auto failed = static_cast<std::uint32_t>(report.item().as<std::int64_t>());
            if (failed != no_failure) {
                explain_failure(first + failed, phase, report);
            }
        }
        for (std::size_t i = 0; i < totals.size(); ++i) {
            parts[i] = concatenate(totals[i], parts[i], 0);
        }
        totals = std::move(parts);
    }
    return totals;
}

// No other pass has a bearing on it, so it fails in the same way alone.
void ParallelRun::explain_failure(std::int64_t pass, int phase, const Array& report) {
    copy_targets();
    launch(pass, 1, phase, report);
    const auto* words = report.host_data<std::int64_t>();
    const Exit& exit = routine_.exits[static_cast<ExitId>(words[1])];
    throw PassFailure{exit.failure.error({words[2], words[3], words[4]}), exit.place, pass};
}

const Kernel& ParallelRun::kernel() const {
    const bool is_one_row = passes_.rows == 1 || passes_.columns > most_passes_in_launch;
    return executable_.kernel(
        *device_, parallel_cl, "parallel", Team::item, is_one_row ? 1 : 0, [&](Defines& defines) {
            defines.add("ONE_ROW", is_one_row ? 1 : 0).add("SPAN", device_->is_cpu() ? 1 : 0);
            define_parallel(defines, executable_);
        });
}

std::vector<Array> ParallelRun::launch(std::int64_t first, std::int64_t count, int phase,
                                       const Array& report) {
    Device& device = *device_;
    std::int64_t items = count;
    if (device.is_cpu()) {
        items = std::min(count, cpu_items);
    } else if (!routine_.outputs.empty()) {
        const auto units = static_cast<std::int64_t>(device.info().compute_units);
        items = std::min(count, units * items_per_gpu_unit);
    }
    std::vector<KernelArg> arguments;
    for (const BufferId buffer : executable_.buffers()) {
        const Array& array = *bindings_.arrays[buffer];
        const bool is_input = routine_.buffers[buffer].role == Buffer::Role::input;
        // No pass can reach into an empty array.
        arguments.push_back(array.size() == 0 ? KernelArg(cl_mem{})
                            : is_input        ? array.input(device)
                                              : array.output(device));
    }
    for (const Register number : executable_.parameters()) {
        if (number != routine_.inputs[0] && number != routine_.inputs[1]) {
            const Scalar& value = bindings_.registers[number];
            arguments.push_back(KernelArg::bytes(value.data(), size_of(value.type())));
        }
    }
    std::vector<Array> parts;
    for (const Register total : routine_.outputs) {
        arguments.push_back(
            parts.emplace_back(routine_.type_of(total), Shape{items}).output(device));
    }
    cl_mem reported = nullptr;
    if (executable_.facts().may_fail) {
        reported = report.storage().buffer(device, Access::replace);
        device.fill(reported, 0, report.bytes(), &no_failure, sizeof(no_failure));
    }
    const auto narrow = [](std::int64_t value) { return static_cast<cl_uint>(value); };
    arguments.insert(arguments.end(), {first / passes_.columns, first % passes_.columns,
                                       passes_.columns, narrow(count), narrow(items),
                                       narrow(divide_up(count, items)), cl_int{phase}, reported});
    device.launch(kernel(),
                  Range::covering(static_cast<std::size_t>(items),
                                  device.group_size(device.is_cpu() ? 1 : gpu_group_size)),
                  arguments);
    return parts;
}

}  // namespace pinion::routine
