#include "tcl/opencl/program/program.hpp"

#include <algorithm>

#include "runtime/build.hpp"
#include "runtime/seal.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/memory/contents.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view binary_call = "clCreateProgramWithBinary";

Obj create_with_source(Tcl_Interp* interp, const Ref<Context>& context, std::string_view text) {
    std::string source = utf8_of(text);
    const auto program =
        make_ref<Program>(context, context->devices, program_from_source(*context, source));
    program->source = std::move(source);
    return program->handle(interp);
}

/// A driver's own binary, as version 0.7 saved it, cannot be checked and is passed on as it is.
Binary binary_in(Tcl_Obj* word) {
    const std::span<const std::byte> span = bytes_of(word);
    const std::string_view bytes(reinterpret_cast<const char*>(span.data()), span.size());
    if (!looks_sealed(bytes)) {
        return {std::string(bytes)};
    }
    const std::optional<std::string_view> payload = unseal(bytes);
    if (!payload) {
        throw driver_error(
            CL_INVALID_BINARY, binary_call,
            "the binary is cut short or damaged, or is of another version of Pinion");
    }
    return Binary::parse(*payload);
}

void require_devices(const Context& context, const Devices& devices, std::string_view call) {
    if (devices.empty()) {
        throw driver_error(CL_INVALID_VALUE, call, "the list of devices is empty");
    }
    for (const Ref<DeviceObject>& device : devices) {
        context.require_device(*device, call);
    }
}

Obj create_with_binary(Tcl_Interp* interp, const Ref<Context>& context, const Devices& devices,
                       Tcl_Obj* bytes) {
    require_devices(*context, devices, binary_call);
    const Words words = devices.size() == 1 ? Words(&bytes, 1) : items_of(bytes);
    if (words.size() != devices.size()) {
        throw driver_error(
            CL_INVALID_VALUE, binary_call,
            fmt::format("{} devices need as many binaries, not {}", devices.size(), words.size()));
    }
    std::vector<Binary> binaries;
    for (Tcl_Obj* word : words) {
        binaries.push_back(binary_in(word));
    }
    const auto program =
        make_ref<Program>(context, devices, program_from_binaries(*context, devices, binaries));
    program->loaded = {.log = binaries.front().log, .signatures = binaries.front().signatures};
    program->binaries = std::move(binaries);
    const auto type = query<cl_program_binary_type>("clGetProgramBuildInfo", clGetProgramBuildInfo,
                                                    program->get(), devices.front()->id(),
                                                    CL_PROGRAM_BINARY_TYPE);
    if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY) {
        program->stage = Program::Stage::compiled;
    }
    return program->handle(interp);
}

bool takes_il(const DeviceObject& device) {
    return device.info.has_version(2, 1) &&
           !query_text("clGetDeviceInfo", clGetDeviceInfo, device.id(), CL_DEVICE_IL_VERSION)
                .empty();
}

Obj create_with_il(Tcl_Interp* interp, const Ref<Context>& context, Tcl_Obj* word) {
    for (const Ref<DeviceObject>& device : context->devices) {
        require_feature(takes_il(*device), "SPIR-V", device->info);
    }
    const std::span<const std::byte> bytes = bytes_of(word);
    return new_handle<Program>(interp, context, context->devices,
                               create("clCreateProgramWithIL", PINION_NEWER(clCreateProgramWithIL),
                                      context->get(), bytes.data(), bytes.size()));
}

void set_specialization_constant(Tcl_Interp* interp, Program& program, Tcl_Obj* id_word,
                                 std::string_view type_word, Tcl_Obj* value) {
    for (const Ref<DeviceObject>& device : program.devices) {
        require_feature(takes_il(*device) && device->info.has_version(2, 2), "specialising SPIR-V",
                        device->info);
    }
    cl_uint id = 0;
    pack(id_word, {DType::uint32}, reinterpret_cast<std::byte*>(&id));
    const ElementType type = type_of_word(interp, type_word, "unknown type");
    const std::vector<std::byte> bytes = packed(value, type);
    check(PINION_NEWER(clSetProgramSpecializationConstant)(program.get(), id, bytes.size(),
                                                           bytes.data()),
          "clSetProgramSpecializationConstant");
}

Obj create_with_built_in_kernels(Tcl_Interp* interp, const Ref<Context>& context,
                                 const Devices& devices, Tcl_Obj* names) {
    constexpr std::string_view call = "clCreateProgramWithBuiltInKernels";
    require_devices(*context, devices, call);
    std::string joined;
    for (Tcl_Obj* name : items_of(names)) {
        for (const Ref<DeviceObject>& device : devices) {
            const std::vector<std::string> offered = split_items(query_text(
                "clGetDeviceInfo", clGetDeviceInfo, device->id(), CL_DEVICE_BUILT_IN_KERNELS));
            require_feature(std::count(offered.begin(), offered.end(), text_of(name)) > 0,
                            "the built-in kernel " + quote(text_of(name)), device->info);
        }
        joined.append(joined.empty() ? "" : ";").append(text_of(name));
    }
    if (joined.empty()) {
        throw driver_error(CL_INVALID_VALUE, call, "the list of kernels is empty");
    }
    const std::vector<cl_device_id> ids = ids_of(devices);
    const auto program =
        make_ref<Program>(context, devices,
                          create(call, clCreateProgramWithBuiltInKernels, context->get(),
                                 static_cast<cl_uint>(ids.size()), ids.data(), joined.c_str()));
    // OpenCL says that such a program needs no build, but PoCL wants one.
    if (clBuildProgram(program->get(), 0, nullptr, nullptr, nullptr, nullptr) ==
        CL_BUILD_PROGRAM_FAILURE) {
        throw driver_error(CL_BUILD_PROGRAM_FAILURE, call,
                           "the driver cannot load its own kernels");
    }
    program->targets = devices;
    program->stage = Program::Stage::executable;
    program->needs_no_build = true;
    return program->handle(interp);
}

Obj sealed_binary(const Program& program, const DeviceObject& device) {
    return byte_array_of(seal(program.binary_of(device).serialize()));
}

Obj first_binary(const Program& program) {
    return sealed_binary(program,
                         *(program.targets.empty() ? program.devices : program.targets)[0]);
}

std::size_t first_binary_size(const Program& program) {
    return bytes_of(first_binary(program).get()).size();
}

Obj binary(Program& program, const Ref<DeviceObject>& device) {
    return sealed_binary(program, *device);
}

Obj source_text(const Program& program) {
    return make_text_from_utf8(program.source);
}

std::size_t program_device_count(const Program& program) {
    return program.devices.size();
}

std::size_t kernel_count(const Program& program) {
    return program.kernel_names().size();
}

constexpr InfoKey program_keys[] = {
    known<Program, &Program::context>("context"),
    known<Program, &Program::devices>("devices"),
    known<Program, program_device_count>("num_devices"),
    known<Program, source_text>("source"),
    known<Program, &Program::kernel_names>("kernel_names"),
    known<Program, kernel_count>("num_kernels"),
    {"scope_global_ctors_present", CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT},
    {"scope_global_dtors_present", CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT},
    {"reference_count", CL_PROGRAM_REFERENCE_COUNT},
    InfoKey{"il", CL_PROGRAM_IL, As::bytes}.on_request(),
    // To give a binary, a driver may have to compile every kernel.
    known<Program, first_binary>("binaries").on_request(),
    known<Program, first_binary_size>("binary_sizes").on_request(),
};

Obj program_info(Tcl_Interp* interp, Program& program, OptionalKey key) {
    return answer_info(interp, program, program_keys,
                       {"clGetProgramInfo", clGetProgramInfo, program.get()}, key,
                       "Wrong property");
}

constexpr Named build_statuses[] = {
    {"success", CL_BUILD_SUCCESS},
    {"none", static_cast<cl_uint>(CL_BUILD_NONE)},
    {"error", static_cast<cl_uint>(CL_BUILD_ERROR)},
    {"in_progress", static_cast<cl_uint>(CL_BUILD_IN_PROGRESS)},
};

constexpr Named binary_types[] = {
    {"none", CL_PROGRAM_BINARY_TYPE_NONE},
    {"compiled_object", CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT},
    {"library", CL_PROGRAM_BINARY_TYPE_LIBRARY},
    {"executable", CL_PROGRAM_BINARY_TYPE_EXECUTABLE},
};

constexpr InfoKey build_keys[] = {
    {"status", CL_PROGRAM_BUILD_STATUS, As::word, build_statuses},
    {"options", CL_PROGRAM_BUILD_OPTIONS, As::text},
    {"log", CL_PROGRAM_BUILD_LOG, As::text},
    {"binary_type", CL_PROGRAM_BINARY_TYPE, As::word, binary_types},
    {"global_variable_total_size", CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE},
};

Obj build_info(Tcl_Interp* interp, Program& program, const Ref<DeviceObject>& device,
               OptionalKey key) {
    constexpr std::string_view call = "clGetProgramBuildInfo";
    if (!contains(program.devices, *device)) {
        throw driver_error(CL_INVALID_DEVICE, call, "the program is not for " + device->info.name);
    }
    const auto fetch = [&](cl_uint code, std::size_t size, void* value, std::size_t* needed) {
        // The log is that of the original build, also when the program came from the cache.
        if (code == CL_PROGRAM_BUILD_LOG) {
            return reply(program.log_of(*device), size, value, needed);
        }
        // PoCL gives every device the answers of the last build, whichever that was for.
        if (!contains(program.targets, *device)) {
            if (code == CL_PROGRAM_BUILD_STATUS) {
                return reply(static_cast<cl_uint>(CL_BUILD_NONE), size, value, needed);
            }
            if (code == CL_PROGRAM_BUILD_OPTIONS) {
                return reply("", size, value, needed);
            }
            if (code == CL_PROGRAM_BINARY_TYPE && program.binaries.empty()) {
                return reply(cl_ulong{CL_PROGRAM_BINARY_TYPE_NONE}, size, value, needed);
            }
        }
        return clGetProgramBuildInfo(program.get(), device->id(), code, size, value, needed);
    };
    return answer_info(interp, program, build_keys, {call, fetch}, key, "Wrong property");
}

Table program_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<build>("build", "?-devices devices? ?option ...?").senior(),
        subcommand<compile>("compile", "?-devices devices? ?-headers dict? ?option ...?"),
        subcommand<program_info>("info", "?key?").senior(),
        subcommand<build_info>("buildInfo", "device ?key?"),
        subcommand<binary>("binary", "device"),
        subcommand<set_specialization_constant>("setSpecializationConstant", "id type value"),
        close_method,
    };
    return methods;
}

constexpr Subcommand program_command_rows[] = {
    subcommand<create_with_source>("createProgramWithSource", "context source"),
    subcommand<create_with_binary>("createProgramWithBinary", "context devices binaries"),
    subcommand<create_with_il>("createProgramWithIL", "context bytes"),
    subcommand<create_with_built_in_kernels>("createProgramWithBuiltInKernels",
                                             "context devices names"),
    subcommand<link>("linkProgram", "context programs ?-devices devices? ?option ...?"),
};

}  // namespace

const Table program_commands = program_command_rows;
const HandleKind Program::handle_kind{"cl-program", "program", program_methods};

void Program::require_executable(std::string_view call) const {
    if (stage != Stage::executable) {
        throw driver_error(CL_INVALID_PROGRAM_EXECUTABLE, call, "the program is not built");
    }
}

std::vector<std::string> Program::kernel_names() const {
    constexpr std::string_view call = "clGetProgramInfo";
    require_executable(call);
    return split_items(query_text(call, clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES));
}

std::optional<Signature> Program::signature_of(std::string_view name, cl_kernel kernel) const {
    if (loaded) {
        if (const auto found = loaded->signatures.find(name); found != loaded->signatures.end()) {
            return found->second;
        }
    }
    std::optional<Signature> signature = query_signature(kernel);
    if (signature) {
        mark_sampler_aliases(*signature, source);
    }
    return signature;
}

std::string Program::log_of(const DeviceObject& device) const {
    if (!contains(targets, device)) {
        return "";
    }
    return loaded && stage != Stage::unbuilt ? loaded->log : build_log(get(), device.id());
}

Binary Program::binary_of(const DeviceObject& device) const {
    if (stage == Stage::unbuilt || !contains(targets, device)) {
        throw driver_error(CL_INVALID_PROGRAM_EXECUTABLE, "clGetProgramInfo",
                           "the program is not built for " + device.info.name);
    }
    Binary binary{.log = log_of(device)};
    // PoCL keeps a sub-device's binary under the whole device.
    for (const DeviceObject* owner = &device; owner != nullptr && binary.code.empty();
         owner = owner->parent.get()) {
        binary.code = program_binary(get(), owner->id(), ids_of(targets));
    }
    if (stage != Stage::executable) {
        return binary;
    }
    for (const std::string& name : kernel_names()) {
        const auto kernel = create("clCreateKernel", clCreateKernel, get(), name.c_str());
        if (std::optional<Signature> signature = signature_of(name, kernel.get())) {
            binary.signatures.emplace(name, std::move(*signature));
        }
    }
    return binary;
}

Handle<cl_program> program_from_source(const Context& context, const std::string& source) {
    constexpr std::string_view call = "clCreateProgramWithSource";
    if (source.empty()) {
        throw driver_error(CL_INVALID_VALUE, call, "the source is empty");
    }
    const char* text = source.c_str();
    return create(call, clCreateProgramWithSource, context.get(), 1U, &text, nullptr);
}

Handle<cl_program> program_from_binaries(const Context& context, const Devices& devices,
                                         std::span<const Binary> binaries) {
    std::vector<std::size_t> sizes;
    std::vector<const unsigned char*> codes;
    for (const Binary& binary : binaries) {
        sizes.push_back(binary.code.size());
        codes.push_back(reinterpret_cast<const unsigned char*>(binary.code.data()));
    }
    const std::vector<cl_device_id> ids = ids_of(devices);
    return create(binary_call, clCreateProgramWithBinary, context.get(),
                  static_cast<cl_uint>(ids.size()), ids.data(), sizes.data(), codes.data(),
                  nullptr);
}

}  // namespace pinion::tcl::opencl
