#include "tcl/kernel/user_program.hpp"

#include <algorithm>

#include "runtime/program_cache.hpp"
#include "tcl/kernel/checks/bounds.cl.hpp"
#include "tcl/kernel/checks/tokens.hpp"
#include "tcl/opencl/memory/element_type.hpp"
#include "tcl/opencl/platform/device.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr const char* entry_point = "user_kernel";

/// Whether code could tell how its work-items are grouped, or how many there are.
bool sees_its_groups(std::string_view code) {
    constexpr std::string_view signs[] = {"local",     "group", "barrier", "get_global_size",
                                          "linear_id", "asm",   "##",      "include"};
    return std::any_of(std::begin(signs), std::end(signs), [&](std::string_view sign) {
        return code.find(sign) != std::string_view::npos;
    });
}

bool mentions_float64(std::string_view code) {
    const std::vector<Token> tokens = tokens_of(code);
    return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
        const std::optional<ElementType> type = find_builtin_type(token.text);
        return type && needs_float64(type->scalar);
    });
}

}  // namespace

UserProgram::UserProgram(std::string name, KernelCode code, bool is_checked)
    : name_(std::move(name)), code_(std::move(code)), is_checked_(is_checked) {
    const std::string all = fmt::format("{}\n{}\n{}", code_.helpers, code_.parameters, code_.body);
    needs_float64_ = mentions_float64(all);
    may_round_up_ = !sees_its_groups(all);
    // A device keeps programs by their text, which does not show that a header has changed.
    if (includes_files(all)) {
        thread_local std::size_t definitions = 0;
        remark_ = fmt::format("// definition {}\n", ++definitions);
    }
}

std::string UserProgram::source_of(const KernelCode& code) const {
    const std::string_view count =
        tokens_of(code.parameters).empty() ? "ulong pinion_count" : ", ulong pinion_count";
    return fmt::format(
        "#line 1 \"helpers\"\n{}\n#line 1 \"parameters\"\nkernel void {}({}\n{}) {{\n"
        "{}#line 1 \"body\"\n{}\n}}\n{}",
        code.helpers, entry_point, code.parameters, may_round_up_ ? count : "",
        may_round_up_ ? "if (get_global_id(0) >= pinion_count) return;\n" : "", code.body, remark_);
}

const Kernel& UserProgram::build_plain(Device& device) const {
    return device.built_kernel({.file = "kernel"}, entry_point,
                               Defines().add_generated(source_of(code_)));
}

// A mistake in the code is for the compiler to report, of the code as it was written. Only code
// that compiles without the checks is said to be beyond them.
const Kernel& UserProgram::build_checked(Device& device) {
    std::string cause = "it uses a pointer in a way that the checks do not follow";
    try {
        if (!checked_) {
            checked_ = add_checks(code_);
        }
        return device.built_kernel(
            {.file = "kernel"}, entry_point,
            Defines().add(bounds_cl).add_generated(source_of(checked_->code)));
    } catch (const Error& error) {
        if (error.code().back() == "UNCHECKABLE") {
            cause = error.what();
        } else if (error.code()[1] != "BUILD_PROGRAM_FAILURE") {
            throw;
        }
    }
    build_plain(device);
    throw Error({"KERNEL", "UNCHECKABLE"},
                "can't check the indices of the kernel {}: {}; write it another way, or define the "
                "kernel with -unchecked 1",
                name_, cause);
}

Kernel UserProgram::build(Device& device) {
    require_feature(!needs_float64_ || device.info().has_float64,
                    fmt::format("float64, which the kernel {} uses,", name_), device.info());
    Kernel built = is_checked_ ? build_checked(device) : build_plain(device);
    built.name = name_;
    built.generated = source_of(code_);
    // Of its own, because a driver counts the local arguments that a kernel was last given.
    built.handle = create("clCreateKernel", clCreateKernel,
                          query<cl_program>("clGetKernelInfo", clGetKernelInfo, built.handle.get(),
                                            CL_KERNEL_PROGRAM),
                          entry_point);
    return built;
}

}  // namespace pinion::tcl::opencl
