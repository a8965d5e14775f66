#include "tcl/opencl/program/kernel.hpp"

#include <algorithm>

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view create_kernel_call = "clCreateKernel";

Obj create_kernel(Tcl_Interp* interp, const Ref<Program>& program, std::string_view word) {
    program->require_executable(create_kernel_call);
    const std::vector<std::string> names = program->kernel_names();
    const auto name = std::find(names.begin(), names.end(), word);
    if (name == names.end()) {
        const std::string known =
            names.empty() ? "it has none" : "must be " + list_choices({names.begin(), names.end()});
        throw driver_error(CL_INVALID_KERNEL_NAME, create_kernel_call,
                           fmt::format("the program has no kernel {}: {}", quote(word), known));
    }
    return new_handle<KernelObject>(
        interp, program, *name,
        create(create_kernel_call, clCreateKernel, program->get(), name->c_str()));
}

Obj create_kernels(Tcl_Interp* interp, const Ref<Program>& program) {
    program->require_executable(create_kernel_call);
    // None gets a handle until all are made, or a failure would leave some that no script knows.
    std::vector<Ref<KernelObject>> made;
    for (const std::string& name : program->kernel_names()) {
        made.push_back(make_ref<KernelObject>(
            program, name,
            create(create_kernel_call, clCreateKernel, program->get(), name.c_str())));
    }
    ListBuilder kernels;
    for (const Ref<KernelObject>& kernel : made) {
        kernels.put(kernel->name, kernel->handle(interp));
    }
    return kernels.list();
}

Obj clone(Tcl_Interp* interp, KernelObject& kernel) {
    for (const Ref<DeviceObject>& device : kernel.program->targets) {
        require_feature(device->info.has_version(2, 1), "cloning a kernel", device->info);
    }
    const auto twin =
        make_ref<KernelObject>(kernel.program, kernel.name,
                               create("clCloneKernel", PINION_NEWER(clCloneKernel), kernel.get()));
    twin->slots = kernel.slots;
    twin->indirect_svm = kernel.indirect_svm;
    twin->own_local_bytes = kernel.own_local_bytes;
    // PoCL 3.1 copies a null pointer wrongly, and crashes at the launch.
    for (std::size_t index = 0; index < twin->slots.size(); ++index) {
        if (twin->slots[index].is_null) {
            twin->set_null(index);
        }
    }
    return twin->handle(interp);
}

void set_kernel_arg(Tcl_Interp* interp, KernelObject& kernel, std::int64_t index,
                    std::string_view type, Tcl_Obj* value) {
    kernel.set_argument(interp, kernel.checked_index(index, "clSetKernelArg"), type, value);
}

void set_kernel_args(Tcl_Interp* interp, KernelObject& kernel, Words values) {
    kernel.require_count(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        kernel.set_declared(interp, index, values[index]);
    }
}

void set_svm_pointers(KernelObject& kernel, const std::vector<Ref<Buffer>>& buffers) {
    constexpr std::string_view call = "clSetKernelExecInfo";
    std::vector<void*> pointers;
    for (const Ref<Buffer>& buffer : buffers) {
        kernel.context()->require_same(*buffer->context, *buffer, call);
        pointers.push_back(buffer->svm);
    }
    if (pointers.empty() || std::count(pointers.begin(), pointers.end(), nullptr) > 0) {
        throw driver_error(CL_INVALID_VALUE, call, "expected buffers of shared virtual memory");
    }
    check(PINION_NEWER(clSetKernelExecInfo)(kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                            pointers.size() * sizeof(void*), pointers.data()),
          call);
    kernel.indirect_svm = buffers;
}

constexpr InfoKey kernel_keys[] = {
    known<KernelObject, &KernelObject::name>("function_name"),
    {"num_args", CL_KERNEL_NUM_ARGS},
    {"attributes", CL_KERNEL_ATTRIBUTES, As::text},
    known<KernelObject, &KernelObject::context>("context"),
    known<KernelObject, &KernelObject::program>("program"),
    {"reference_count", CL_KERNEL_REFERENCE_COUNT},
};

Obj kernel_info(Tcl_Interp* interp, KernelObject& kernel, OptionalKey key) {
    return answer_info(interp, kernel, kernel_keys,
                       {"clGetKernelInfo", clGetKernelInfo, kernel.get()}, key);
}

constexpr Named address_spaces[] = {
    {"global", CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {"local", CL_KERNEL_ARG_ADDRESS_LOCAL},
    {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT},
    {"private", CL_KERNEL_ARG_ADDRESS_PRIVATE},
};

constexpr Named image_accesses[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {"none", CL_KERNEL_ARG_ACCESS_NONE},
};

constexpr Named type_qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
};

constexpr InfoKey parameter_keys[] = {
    {"name", CL_KERNEL_ARG_NAME, As::text},
    {"type_name", CL_KERNEL_ARG_TYPE_NAME, As::text},
    {"address_qualifier", CL_KERNEL_ARG_ADDRESS_QUALIFIER, As::word, address_spaces},
    {"access_qualifier", CL_KERNEL_ARG_ACCESS_QUALIFIER, As::word, image_accesses},
    {"type_qualifier", CL_KERNEL_ARG_TYPE_QUALIFIER, As::flags, type_qualifiers},
};

/// Answers as clGetKernelArgInfo would, had the driver remembered.
cl_int recall_parameter(const Parameter* parameter, cl_uint code, std::size_t size, void* value,
                        std::size_t* needed) {
    switch (code) {
        case CL_KERNEL_ARG_NAME:
            return reply(parameter->name, size, value, needed);
        case CL_KERNEL_ARG_TYPE_NAME:
            return reply(parameter->type_name, size, value, needed);
        case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
            return reply(parameter->address, size, value, needed);
        case CL_KERNEL_ARG_ACCESS_QUALIFIER:
            return reply(parameter->access, size, value, needed);
        default:
            return reply(parameter->qualifiers, size, value, needed);
    }
}

Obj argument_info(Tcl_Interp* interp, KernelObject& kernel, std::int64_t index, OptionalKey key) {
    constexpr std::string_view call = "clGetKernelArgInfo";
    const std::optional<Parameter>& parameter =
        kernel.slots[kernel.checked_index(index, call)].parameter;
    if (!parameter) {
        throw driver_error(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, call, "the binary does not say");
    }
    return answer_info(interp, kernel, parameter_keys, {call, recall_parameter, &*parameter}, key);
}

constexpr InfoKey work_group_keys[] = {
    {"work_group_size", CL_KERNEL_WORK_GROUP_SIZE},
    {"preferred_work_group_size_multiple", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE},
    {"compile_work_group_size", CL_KERNEL_COMPILE_WORK_GROUP_SIZE, As::sizes},
    {"global_work_size", CL_KERNEL_GLOBAL_WORK_SIZE, As::sizes},
    {"local_mem_size", CL_KERNEL_LOCAL_MEM_SIZE},
    {"private_mem_size", CL_KERNEL_PRIVATE_MEM_SIZE},
};

Obj work_group_info(Tcl_Interp* interp, KernelObject& kernel, const Ref<DeviceObject>& device,
                    OptionalKey key) {
    constexpr std::string_view call = "clGetKernelWorkGroupInfo";
    kernel.context()->require_device(*device, call);
    return answer_info(interp, kernel, work_group_keys,
                       {call, clGetKernelWorkGroupInfo, kernel.get(), device->id()}, key);
}

constexpr InfoKey sub_group_keys[] = {
    {"max_sub_group_size_for_ndrange", CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE},
    {"sub_group_count_for_ndrange", CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE},
    {"max_num_sub_groups", CL_KERNEL_MAX_NUM_SUB_GROUPS},
    {"compile_num_sub_groups", CL_KERNEL_COMPILE_NUM_SUB_GROUPS},
};

Obj sub_group_info(Tcl_Interp* interp, KernelObject& kernel, const Ref<DeviceObject>& device,
                   Tcl_Obj* local_word, OptionalKey key) {
    constexpr std::string_view call = "clGetKernelSubGroupInfo";
    kernel.context()->require_device(*device, call);
    require_feature(
        device->info.has_version(2, 1) && device->value<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0,
        "a sub-group", device->info);
    const Sizes local = sizes_of(local_word);
    const auto fetch = [&](cl_uint code, std::size_t size, void* value, std::size_t* needed) {
        return PINION_NEWER(clGetKernelSubGroupInfo)(kernel.get(), device->id(), code,
                                                     local.count * sizeof(std::size_t),
                                                     local.values.data(), size, value, needed);
    };
    return answer_info(interp, kernel, sub_group_keys, {call, fetch}, key);
}

Table kernel_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<set_kernel_arg>("setKernelArg", "index type value").senior(),
        subcommand<set_kernel_args>("setKernelArgs", "?arg ...?"),
        subcommand<set_svm_pointers>("setSVMPointers", "buffers"),
        subcommand<kernel_info>("info", "?key?"),
        subcommand<argument_info>("argInfo", "index ?key?"),
        subcommand<work_group_info>("workGroupInfo", "device ?key?"),
        subcommand<sub_group_info>("subGroupInfo", "device local ?key?"),
        subcommand<clone>("clone", ""),
        close_method,
    };
    return methods;
}

constexpr Subcommand kernel_command_rows[] = {
    subcommand<create_kernel>("createKernel", "program name"),
    subcommand<create_kernels>("createKernelsInProgram", "program"),
};

}  // namespace

const Table kernel_commands = kernel_command_rows;
const HandleKind KernelObject::handle_kind{"cl-kernel", "kernel", kernel_methods};

KernelObject::KernelObject(Ref<Program> its_program, std::string its_name, Handle<cl_kernel> kernel)
    : Object(handle_kind),
      program(std::move(its_program)),
      name(std::move(its_name)),
      kernel_(std::move(kernel)) {
    slots.resize(query<cl_uint>("clGetKernelInfo", clGetKernelInfo, get(), CL_KERNEL_NUM_ARGS));
    if (const std::optional<Signature> signature = program->signature_of(name, get());
        signature && signature->size() == slots.size()) {
        for (std::size_t index = 0; index < slots.size(); ++index) {
            const Parameter& parameter = (*signature)[index];
            slots[index] = {parameter, find_builtin_type(parameter.element_name()),
                            parameter.role()};
        }
    }
    // A driver that does not answer these leaves the checks of a launch to itself.
    cl_device_id device = program->targets.front()->id();
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(get(), device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(local_bytes),
                             &local_bytes, nullptr);
    clGetKernelWorkGroupInfo(get(), device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof(required_group), required_group.data(), nullptr);
    own_local_bytes = local_bytes;
    ++program->open_kernels;
}

KernelObject::~KernelObject() {
    --program->open_kernels;
}

std::size_t KernelObject::checked_index(std::int64_t index, std::string_view call) const {
    if (index < 0 || static_cast<std::size_t>(index) >= slots.size()) {
        throw driver_error(CL_INVALID_ARG_INDEX, call,
                           fmt::format("{} has {} arguments, counted from 0, so none is {}", name,
                                       slots.size(), index));
    }
    return static_cast<std::size_t>(index);
}

void KernelObject::require_count(std::size_t given) const {
    if (given != slots.size()) {
        throw Error({"USAGE"}, "wrong # args: the kernel {} takes {} arguments, not {}", name,
                    slots.size(), given);
    }
}

}  // namespace pinion::tcl::opencl
