#include "tcl/kernel/array_kernels.hpp"

#include <algorithm>

#include "runtime/current_device.hpp"
#include "runtime/program_cache.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/kernel/array_arguments.hpp"
#include "tcl/kernel/declaration.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/platform/device.hpp"
#include "tcl/opencl/program/work_sizes.hpp"
#include "tcl/opencl/tables.hpp"
#include "tcl/scale/tracked_kernel.hpp"

namespace pinion::tcl {
namespace opencl {
namespace {

constexpr std::size_t usual_group_size = 256;

// Marks an interpreter that has defined a kernel, so that others pay nothing to look for one.
constexpr const char* has_kernels = "pinion::kernels";

/// Whether code could tell how its work-items are grouped, or how many there are.
bool sees_its_groups(std::string_view code) {
    constexpr std::string_view signs[] = {"local",     "group", "barrier", "get_global_size",
                                          "linear_id", "asm",   "##",      "include"};
    return std::any_of(std::begin(signs), std::end(signs), [&](std::string_view sign) {
        return code.find(sign) != std::string_view::npos;
    });
}

bool mentions_float64(std::string_view code) {
    const std::vector<std::string_view> tokens = tokens_of(code);
    return std::any_of(tokens.begin(), tokens.end(), [](std::string_view token) {
        const std::optional<ElementType> type = find_builtin_type(token);
        return type && needs_float64(type->scalar);
    });
}

/// The command that `pinion::kernel` makes.
///
/// A driver must choose a group size that divides the number of work-items, which for an awkward
/// number is slow on a GPU, and which PoCL compiles for anew. So where the code cannot tell, the
/// launch is rounded up to whole groups of one size, and the extra work-items return at once.
class ArrayKernel final : public Counted {
public:
    ArrayKernel(std::string_view name, std::string_view parameters, std::string_view body,
                std::string_view helpers)
        : name_(name), parameters_(parse_parameters(parameters)) {
        for (const DeclaredParameter& parameter : parameters_) {
            usage_ += parameter.name +
                      (parameter.role == DeclaredParameter::Role::output ? "VarName " : " ");
        }
        usage_ += "?-global sizes? ?-local sizes?";

        const std::string all_code = fmt::format("{}\n{}\n{}", helpers, parameters, body);
        needs_float64_ = mentions_float64(all_code);
        may_round_up_ = !sees_its_groups(all_code);
        const std::string_view count =
            parameters_.empty() ? "ulong pinion_count" : ", ulong pinion_count";
        source_ = fmt::format(
            "#line 1 \"helpers\"\n{}\n#line 1 \"parameters\"\nkernel void user_kernel({}\n{}) {{\n"
            "{}#line 1 \"body\"\n{}\n}}\n",
            helpers, parameters, may_round_up_ ? count : "",
            may_round_up_ ? "if (get_global_id(0) >= pinion_count) return;\n" : "", body);
        // A device keeps programs by their text, which does not show that a header has changed.
        if (includes_files(all_code)) {
            thread_local std::size_t definitions = 0;
            source_ += fmt::format("// definition {}\n", ++definitions);
        }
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
        std::vector<std::vector<std::byte>> values;
        std::vector<Array> inputs;
        std::size_t local_bytes = 0;
    };

    void build_for(Device& device);
    std::string describe(std::size_t index) const;
    KernelArg bind(const DeclaredParameter& parameter, Tcl_Obj* word, Operands& operands) const;
    Range range_for(const Options& options, const WrittenArrays& written) const;

    std::string name_;
    std::vector<DeclaredParameter> parameters_;
    std::string usage_;
    std::string source_;
    bool needs_float64_ = false;
    bool may_round_up_ = false;

    /// The device that it last ran on, and its form there.
    Ref<Device> device_;
    Kernel kernel_;
    std::size_t own_local_bytes_ = 0;
};

void ArrayKernel::build_for(Device& device) {
    if (device_.get() == &device) {
        return;
    }
    require_feature(!needs_float64_ || device.info().has_float64,
                    fmt::format("float64, which the kernel {} uses,", name_), device.info());
    Kernel built = device.kernel({"kernel", ""}, "user_kernel", Defines().add_generated(source_));
    built.name = name_;
    // Of its own, because a driver counts the local arguments that a kernel was last given.
    built.handle = create("clCreateKernel", clCreateKernel,
                          query<cl_program>("clGetKernelInfo", clGetKernelInfo, built.handle.get(),
                                            CL_KERNEL_PROGRAM),
                          "user_kernel");
    own_local_bytes_ =
        query<cl_ulong>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, built.handle.get(),
                        device.info().id, CL_KERNEL_LOCAL_MEM_SIZE);
    kernel_ = std::move(built);
    device_ = Ref<Device>(&device);
}

std::string ArrayKernel::describe(std::size_t index) const {
    return fmt::format("argument {} of {}", parameters_[index].name, name_);
}

KernelArg ArrayKernel::bind(const DeclaredParameter& parameter, Tcl_Obj* word,
                            Operands& operands) const {
    if (parameter.role == DeclaredParameter::Role::value) {
        const auto& bytes = operands.values.emplace_back(packed(word, parameter.type));
        return KernelArg::borrowed(bytes.data(), bytes.size());
    }
    if (parameter.role == DeclaredParameter::Role::input) {
        return operands.inputs
            .emplace_back(readable_elements(array_of(word), parameter.type, *device_))
            .input(*device_);
    }
    // OpenCL refuses local memory of no size.
    const std::size_t bytes =
        total_bytes(std::max<std::size_t>(count_of(word), 1), parameter.type.size());
    check_local_memory(bytes, device_->info());
    operands.local_bytes += bytes;
    return KernelArg::local_memory(bytes);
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
    Range range = range_for(options, written);

    Operands operands{std::vector<KernelArg>(values.size(), KernelArg(0))};
    for (std::size_t index = 0; index < values.size(); ++index) {
        try {
            if (!writes(index)) {
                operands.arguments[index] = bind(parameters_[index], values[index], operands);
            }
        } catch (const Error& error) {
            throw error.within(describe(index));
        }
    }
    check_local_memory(own_local_bytes_ + operands.local_bytes, device_->info());
    // Only now is it known whether an input shares an output's memory.
    for (std::size_t index = 0, output = 0; index < values.size(); ++index) {
        if (writes(index)) {
            const std::size_t traffic = written.length(output) * parameters_[index].type.size();
            operands.arguments[index] = {written.buffer(output++, *device_), traffic};
        }
    }

    if (may_round_up_) {
        operands.arguments.emplace_back(cl_ulong{range.global[0]});
        if (range.dimensions == 1 && range.local[0] == 0) {
            range = Range::covering(range.global[0], device_->group_size(usual_group_size));
        }
    }
    check_group_count(range);
    const Reason reason("the script calls it");
    device_->launch(kernel_, range, operands.arguments);
    written.commit();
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
    auto kernel = std::make_unique<Ref<ArrayKernel>>(
        make_ref<ArrayKernel>(name, parameters, utf8_of(body), utf8_of(helpers)));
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

constexpr Subcommand array_kernel_command_rows[] = {
    subcommand<define_kernel>("kernel", "name parameters body ?-helpers code?"),
};

}  // namespace
}  // namespace opencl

void install_kernel_commands(Tcl_Interp* interp) {
    create_commands(interp, "::pinion", opencl::array_kernel_command_rows);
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
