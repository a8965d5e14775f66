#include "tcl/kernel/array_kernels.hpp"

#include <algorithm>

#include "runtime/current_device.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/kernel/array_arguments.hpp"
#include "tcl/kernel/declaration.hpp"
#include "tcl/kernel/index_watch.hpp"
#include "tcl/kernel/user_program.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/program/work_sizes.hpp"
#include "tcl/opencl/tables.hpp"
#include "tcl/scale/tracked_kernel.hpp"

namespace pinion::tcl {
namespace opencl {
namespace {

constexpr std::size_t usual_group_size = 256;

// Marks an interpreter that has defined a kernel, so that others pay nothing to look for one.
constexpr const char* has_kernels = "pinion::kernels";

/// The command that `pinion::kernel` makes.
class ArrayKernel final : public Counted {
public:
    ArrayKernel(std::string_view name, const KernelCode& code, bool is_checked)
        : name_(name),
          parameters_(parse_parameters(code.parameters)),
          program_(name_, code, is_checked) {
        for (const DeclaredParameter& parameter : parameters_) {
            usage_ += parameter.name +
                      (parameter.role == DeclaredParameter::Role::output ? "VarName " : " ");
        }
        usage_ += "?-global sizes? ?-local sizes?";
        build_for(current_device());
    }

    bool writes(std::size_t index) const {
        return index < parameters_.size() &&
               parameters_[index].role == DeclaredParameter::Role::output;
    }

    void run(Tcl_Interp* interp, Words words);

private:
    /// What one launch's arguments point to.
    struct Operands {
        std::vector<KernelArg> arguments;
        /// For each pointer, the bytes that the kernel may use.
        std::vector<std::size_t> bytes;
        std::vector<std::vector<std::byte>> values;
        std::vector<Array> inputs;
        std::size_t local_bytes = 0;
    };

    void build_for(Device& device);
    std::string describe(std::size_t index) const;
    void bind(std::size_t index, Tcl_Obj* word, Operands& operands) const;
    void bind_checks(Operands& operands);
    Range range_for(const Options& options, const WrittenArrays& written) const;
    void launch(Range range, Operands& operands);
    std::optional<std::string> pattern_of(const Range& range, const Operands& operands) const;

    std::string name_;
    std::vector<DeclaredParameter> parameters_;
    std::string usage_;
    UserProgram program_;

    /// The device that it last ran on, and its form there.
    Ref<Device> device_;
    Kernel kernel_;
    std::optional<IndexWatch> watch_;
    std::size_t own_local_bytes_ = 0;
};

void ArrayKernel::build_for(Device& device) {
    if (device_.get() == &device) {
        return;
    }
    Kernel built = program_.build(device);
    own_local_bytes_ =
        query<cl_ulong>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, built.handle.get(),
                        device.info().id, CL_KERNEL_LOCAL_MEM_SIZE);
    kernel_ = std::move(built);
    if (const CheckedCode* checks = program_.checks()) {
        watch_.emplace(device, name_, checks->arrays);
    }
    device_ = Ref<Device>(&device);
}

std::string ArrayKernel::describe(std::size_t index) const {
    return fmt::format("argument {} of {}", parameters_[index].name, name_);
}

void ArrayKernel::bind(std::size_t index, Tcl_Obj* word, Operands& operands) const {
    const DeclaredParameter& parameter = parameters_[index];
    KernelArg& argument = operands.arguments[index];
    if (parameter.role == DeclaredParameter::Role::value) {
        const auto& bytes = operands.values.emplace_back(packed(word, parameter.type));
        argument = KernelArg::borrowed(bytes.data(), bytes.size());
    } else if (parameter.role == DeclaredParameter::Role::input) {
        const Array given = array_of(word);
        const Array& elements =
            operands.inputs.emplace_back(readable_elements(given, parameter.type, *device_));
        argument = elements.input(*device_);
        operands.bytes[index] = given.size() == 0 ? 0 : elements.bytes();
    } else {
        operands.bytes[index] = total_bytes(count_of(word), parameter.type.size());
        // OpenCL refuses local memory of no size.
        const std::size_t bytes = std::max(operands.bytes[index], parameter.type.size());
        check_local_memory(bytes, device_->info());
        operands.local_bytes += bytes;
        argument = KernelArg::local_memory(bytes);
    }
}

void ArrayKernel::bind_checks(Operands& operands) {
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        if (parameters_[index].role != DeclaredParameter::Role::value) {
            operands.arguments.emplace_back(cl_ulong{operands.bytes[index]});
        }
    }
    operands.arguments.emplace_back(watch_->buffer());
}

// The bytes of all that decides which indices a launch uses; or nothing, if that is not known.
std::optional<std::string> ArrayKernel::pattern_of(const Range& range,
                                                   const Operands& operands) const {
    const auto& steering = program_.checks()->steering;
    if (!steering) {
        return std::nullopt;
    }
    std::string pattern;
    const auto add = [&](const void* bytes, std::size_t size) {
        pattern.append(static_cast<const char*>(bytes), size);
    };
    add(&range.dimensions, sizeof(range.dimensions));
    add(range.global.data(), sizeof(range.global));
    add(range.local.data(), sizeof(range.local));
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        if (parameters_[index].role != DeclaredParameter::Role::value) {
            add(&operands.bytes[index], sizeof(std::size_t));
        } else if (steering->contains(parameters_[index].name)) {
            add(operands.arguments[index].value(), operands.arguments[index].size());
        }
    }
    return pattern;
}

void ArrayKernel::launch(Range range, Operands& operands) {
    if (program_.may_round_up()) {
        operands.arguments.emplace_back(cl_ulong{range.global[0]});
        if (range.dimensions == 1 && range.local[0] == 0) {
            range = Range::covering(range.global[0], device_->group_size(usual_group_size));
        }
    }
    check_group_count(range);
    const Reason reason("the script calls it");
    device_->launch(kernel_, range, operands.arguments);
}

Range ArrayKernel::range_for(const Options& options, const WrittenArrays& written) const {
    Tcl_Obj* global = options.find("-global");
    if (global == nullptr && written.empty()) {
        throw Error({"USAGE"}, "{} writes no array, so it needs -global", name_);
    }
    const Range range =
        range_of(global != nullptr ? sizes_of(global) : Sizes{1, {written.length(0)}},
                 options.find("-local"));
    check_groups(range, kernel_.handle.get(), device_->info());
    return range;
}

void ArrayKernel::run(Tcl_Interp* interp, Words words) {
    const Call call{interp, words, 1, usage_};
    if (words.size() <= parameters_.size()) {
        call.wrong_arguments();
    }
    const Options options(call, words.subspan(1 + parameters_.size()));
    const Words values = words.subspan(1, parameters_.size());

    // Variables come first, because their traces may run any script, even one that changes device.
    WrittenArrays written(interp);
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (writes(index)) {
            written.add(values[index], parameters_[index].type, describe(index));
        }
    }
    written.open();
    build_for(current_device());
    const Range range = range_for(options, written);

    Operands operands{std::vector<KernelArg>(values.size(), KernelArg(0)),
                      std::vector<std::size_t>(values.size())};
    for (std::size_t index = 0; index < values.size(); ++index) {
        try {
            if (!writes(index)) {
                bind(index, values[index], operands);
            }
        } catch (const Error& error) {
            throw error.within(describe(index));
        }
    }
    check_local_memory(own_local_bytes_ + operands.local_bytes, device_->info());
    // Only now is it known whether an input shares an output's memory.
    for (std::size_t index = 0, output = 0; index < values.size(); ++index) {
        if (writes(index)) {
            operands.bytes[index] = written.length(output) * parameters_[index].type.size();
            operands.arguments[index] = {written.buffer(output++, *device_), operands.bytes[index]};
        }
    }

    if (watch_) {
        bind_checks(operands);
    }
    launch(range, operands);
    const std::optional<Error> bad_index =
        watch_ ? watch_->outcome(pattern_of(range, operands)) : std::nullopt;
    // The arrays have changed in either case.
    written.commit();
    if (bad_index) {
        throw Error(*bad_index);
    }
}

int run_kernel(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    // A variable's trace may delete the command.
    const Ref<ArrayKernel> kernel = *static_cast<Ref<ArrayKernel>*>(data);
    const Words all(words, static_cast<std::size_t>(count));
    const auto run = [&] { kernel->run(interp, all); };
    if (scale::Tracker* tracker = scale::Tracker::current()) {
        const auto writes = [&](std::size_t index) { return kernel->writes(index); };
        return guard(interp, [&] { follow_kernel(*tracker, interp, all, writes, run); });
    }
    return guard(interp, run);
}

void define_kernel(Tcl_Interp* interp, std::string_view name, std::string_view parameters,
                   std::string_view body, const Options& options) {
    const std::string_view helpers = options.get<std::string_view>("-helpers").value_or("");
    const KernelCode code{utf8_of(helpers), std::string(parameters), utf8_of(body)};
    const bool is_checked = !options.get<bool>("-unchecked").value_or(false);
    auto kernel = std::make_unique<Ref<ArrayKernel>>(make_ref<ArrayKernel>(name, code, is_checked));
    const std::string full_name =
        name.starts_with("::")
            ? std::string(name)
            : fmt::format("{}::{}", Tcl_GetCurrentNamespace(interp)->fullName, name);
    Tcl_SetAssocData(interp, has_kernels, nullptr, interp);
    Tcl_CreateObjCommand(interp, full_name.c_str(), run_kernel, kernel.release(),
                         [](ClientData data) { delete static_cast<Ref<ArrayKernel>*>(data); });
}

const ArrayKernel* kernel_behind(Tcl_Command command) {
    Tcl_CmdInfo info;
    if (Tcl_GetCommandInfoFromToken(command, &info) == 0 || info.objProc != run_kernel) {
        return nullptr;
    }
    return static_cast<Ref<ArrayKernel>*>(info.objClientData)->get();
}

// Tcl has no public function for this. The name is that of a command, so a failure means that the
// script is to stop, and Tcl tells of a cancellation only once.
Tcl_Command origin_of(Tcl_Interp* interp, Tcl_Obj* name) {
    const Obj origin = make_text("::tcl::namespace::origin");
    const std::array words{origin.get(), name};
    check_tcl(Tcl_EvalObjv(interp, words.size(), words.data(), 0));
    Tcl_Command command = Tcl_GetCommandFromObj(interp, Tcl_GetObjResult(interp));
    Tcl_ResetResult(interp);
    return command;
}

// The body with its checks, as `define_kernel` would hand it to the driver.
Obj checked_kernel(std::string_view parameters, std::string_view body, std::string_view helpers) {
    parse_parameters(parameters);
    const KernelCode code{utf8_of(helpers), std::string(parameters), utf8_of(body)};
    return make_text_from_utf8(add_checks(code).code.body);
}

constexpr Subcommand internal_kernel_rows[] = {
    subcommand<checked_kernel>("checked_kernel", "parameters body helpers"),
};

constexpr Subcommand array_kernel_command_rows[] = {
    subcommand<define_kernel>("kernel",
                              "name parameters body ?-helpers code? ?-unchecked boolean?"),
};

}  // namespace
}  // namespace opencl

void install_kernel_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion", opencl::array_kernel_command_rows);
    create_commands(interp, "::pinion::internal", opencl::internal_kernel_rows);
    create_commands(interp, "::pinion", opencl::array_queue_commands);
}

Tcl_Command find_kernel_command(Tcl_Interp* interp, Tcl_Obj* name) {
    if (Tcl_GetAssocData(interp, opencl::has_kernels, nullptr) == nullptr) {
        return nullptr;
    }
    Tcl_Command command = Tcl_GetCommandFromObj(interp, name);
    if (command != nullptr && opencl::kernel_behind(command) == nullptr) {
        command = opencl::origin_of(interp, name);
    }
    return opencl::kernel_behind(command) != nullptr ? command : nullptr;
}

bool kernel_writes_argument(Tcl_Command command, std::size_t index) {
    const auto* kernel = opencl::kernel_behind(command);
    return kernel != nullptr&& kernel->writes(index);
}

}  // namespace pinion::tcl
