#pragma once

#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/program/program.hpp"

namespace pinion::tcl::opencl {

/// One parameter of a kernel, and the argument that it now has.
struct Slot {
    /// Absent when the program is a binary that says nothing of its parameters.
    std::optional<Parameter> parameter;
    /// The parameter's type, if that is built in.
    std::optional<ElementType> builtin_type;
    Parameter::Role role = Parameter::Role::value;

    /// The built-in type word that `setKernelArg` last named, and the type that it was passed as.
    std::string last_word;
    ElementType last_type;

    bool is_set = false;
    bool is_null = false;
    /// A driver does not keep a kernel's arguments alive.
    Ref<MemoryObject> memory;
    Ref<Object> sampler;
    bool is_svm = false;
    /// Whether the driver was last given an array's memory, which `memory` may have left since.
    bool has_borrowed = false;
    std::size_t local_bytes = 0;

    void clear() {
        is_set = false;
        is_null = false;
        memory = {};
        sampler = {};
        local_bytes = 0;
    }
};

/// Arguments are checked here against their parameters, because drivers crash on many mistakes.
class KernelObject final : public Object {
public:
    static const HandleKind handle_kind;

    KernelObject(Ref<Program> its_program, std::string its_name, Handle<cl_kernel> kernel);
    ~KernelObject() override;

    cl_kernel get() const { return kernel_.get(); }
    const Ref<Context>& context() const { return program->context; }

    /// Checks an index from a user.
    std::size_t checked_index(std::int64_t index, std::string_view call) const;

    /// As in `argument 1 (float* y) of saxpy`.
    std::string describe(std::size_t index) const;

    /// Sets an argument as the word `type` says.
    void set_argument(Tcl_Interp* interp, std::size_t index, std::string_view type, Tcl_Obj* value);

    /// Sets an argument as its parameter is declared.
    void set_declared(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);

    void set_memory(std::size_t index, MemoryObject& memory);
    void set_null(std::size_t index);

    /// The type of a parameter's value or elements. One that is not known is an error.
    ElementType declared_type(Tcl_Interp* interp, std::size_t index) const;

    /// Throws unless there is one argument for each parameter.
    void require_count(std::size_t given) const;

    /// Makes the arguments ready for a launch, and gives the local memory that it needs.
    std::size_t prepare(Submission& submission);

    Ref<Program> program;
    std::string name;
    std::vector<Slot> slots;
    /// Shared virtual memory that the kernel reaches through pointers in other memory.
    std::vector<Ref<Buffer>> indirect_svm;
    /// From `reqd_work_group_size`, or zeros.
    std::array<std::size_t, 3> required_group{};
    std::size_t own_local_bytes = 0;

private:
    using Role = Parameter::Role;

    void require_role(std::size_t index, Role role, std::string_view given) const;
    void set_raw(std::size_t index, std::size_t size, const void* value);
    void set_value(std::size_t index, const ElementType& type, Tcl_Obj* value);
    void set_typed(Tcl_Interp* interp, std::size_t index, std::string_view word, Tcl_Obj* value);
    void set_bytes(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void set_buffer(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void set_array(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void set_image(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void set_sampler(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void set_local(Tcl_Interp* interp, std::size_t index, Tcl_Obj* value);
    void prepare_memory(std::size_t index, Submission& submission);
    std::optional<ElementType> find_type(Tcl_Interp* interp, std::size_t index) const;

    Handle<cl_kernel> kernel_;
};

/// Whether a pointer's argument is the word `null`.
bool is_null_word(Tcl_Obj* word);

}  // namespace pinion::tcl::opencl
