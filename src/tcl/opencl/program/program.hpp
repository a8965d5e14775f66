#pragma once

#include "tcl/opencl/platform/context.hpp"
#include "tcl/opencl/program/signature.hpp"

namespace pinion::tcl::opencl {

struct Program final : Object {
    static const HandleKind handle_kind;

    enum class Stage : std::uint8_t { unbuilt, compiled, executable };

    Program(Ref<Context> its_context, Devices its_devices, Handle<cl_program> owned)
        : Object(handle_kind),
          context(std::move(its_context)),
          devices(std::move(its_devices)),
          program(std::move(owned)) {}

    cl_program get() const { return program.get(); }

    /// Throws, as a failure of `call`, unless the program is built.
    void require_executable(std::string_view call) const;

    std::vector<std::string> kernel_names() const;

    /// What came with the program's binary, or else what the driver knows.
    std::optional<Signature> signature_of(std::string_view name, cl_kernel kernel) const;

    std::string log_of(const DeviceObject& device) const;
    Binary binary_of(const DeviceObject& device) const;

    Ref<Context> context;
    /// Those that it may be built for, and those that it last was.
    Devices devices;
    Devices targets;
    Handle<cl_program> program;
    Stage stage = Stage::unbuilt;
    /// What it was made from, if either.
    std::string source;
    std::vector<Binary> binaries;
    /// What came with the binary that `program` was made from, without its code.
    std::optional<Binary> loaded;
    /// The result of a link, or built-in kernels.
    bool needs_no_build = false;
    std::size_t open_kernels = 0;
};

Handle<cl_program> program_from_source(const Context& context, const std::string& source);

Handle<cl_program> program_from_binaries(const Context& context, const Devices& devices,
                                         std::span<const Binary> binaries);

// The handlers of building.cpp.
void build(Tcl_Interp* interp, Program& program, Words words);
void compile(Tcl_Interp* interp, Program& program, Words words);
Obj link(Tcl_Interp* interp, const Ref<Context>& context, const std::vector<Ref<Program>>& parts,
         Words words);

}  // namespace pinion::tcl::opencl
