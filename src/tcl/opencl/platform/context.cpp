#include "tcl/opencl/platform/context.hpp"

#include <algorithm>

#include "runtime/gl_sharing.hpp"
#include "runtime/host_memory.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

/// The arguments that both ways of making a context share.
class ContextRequest {
public:
    ContextRequest(Tcl_Interp* interp, const Platform& platform, const Options& options)
        : interp_(interp),
          properties_{CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.id),
                      0} {
        if (options.get<bool>("-gl").value_or(false)) {
            properties_ = GlContext::current().properties(platform.id);
            if (!can_share_with_gl(platform.id)) {
                throw Error({"DEVICE", "FEATURE"},
                            "sharing with OpenGL is not supported by any device of the platform");
            }
        }
        if (Tcl_Obj* prefix = options.find("-onerror")) {
            listener_ = std::make_unique<ErrorListener>(interp, prefix);
        }
    }

    template <class Function, class... Args>
    Handle<cl_context> create(std::string_view call, Function function, Args... devices) const {
        return pinion::create(call, function, properties_.data(), devices...,
                              listener_ ? ErrorListener::notify : nullptr,
                              listener_ ? listener_->token() : nullptr);
    }

    Obj finish(Handle<cl_context> created, Devices devices) {
        // The loader crashes on a call that the driver does not have.
        for (const Ref<DeviceObject>& device : devices) {
            require_feature(device->info.has_version(1, 2), "OpenCL 1.2", device->info);
        }
        const auto context = make_ref<Context>(std::move(created), std::move(devices));
        context->listener = std::move(listener_);
        context->pin_host_memory();
        return context->handle(interp_);
    }

private:
    Tcl_Interp* interp_;
    std::array<cl_context_properties, 7> properties_;
    std::unique_ptr<ErrorListener> listener_;
};

Obj create_context(Tcl_Interp* interp, const Devices& devices, const Ref<Platform>& platform,
                   const Options& options) {
    constexpr std::string_view call = "clCreateContext";
    if (devices.empty()) {
        throw Error({"VALUE", "HANDLE"}, "invalid deviceID handle: the list of devices is empty");
    }
    const std::vector<cl_device_id> ids = ids_of(devices);
    for (const Ref<DeviceObject>& device : devices) {
        if (device->info.platform != platform->id) {
            throw driver_error(CL_INVALID_DEVICE, call,
                               device->info.name + " belongs to another platform");
        }
        if (std::count(ids.begin(), ids.end(), device->id()) > 1) {
            throw driver_error(CL_INVALID_DEVICE, call, device->info.name + " is listed twice");
        }
    }
    ContextRequest request(interp, *platform, options);
    return request.finish(
        request.create(call, clCreateContext, static_cast<cl_uint>(ids.size()), ids.data()),
        devices);
}

Obj create_context_from_type(Tcl_Interp* interp, const Ref<Platform>& platform,
                             std::string_view type_name, const Options& options) {
    constexpr std::string_view call = "clCreateContextFromType";
    const cl_device_type type = device_type_of(type_name);
    // PoCL answers a type that it lacks with a context that is not fit to release.
    if (list_devices(platform->id, type).empty()) {
        throw driver_error(CL_DEVICE_NOT_FOUND, call,
                           fmt::format("the platform has no device of type {}", type_name));
    }
    ContextRequest request(interp, *platform, options);
    Handle<cl_context> context = request.create(call, clCreateContextFromType, type);
    Devices devices;
    for (cl_device_id id : query_list<cl_device_id>("clGetContextInfo", clGetContextInfo,
                                                    context.get(), CL_CONTEXT_DEVICES)) {
        devices.push_back(make_ref<DeviceObject>(id, platform));
    }
    return request.finish(std::move(context), std::move(devices));
}

std::size_t device_count(const Context& context) {
    return context.devices.size();
}

Ref<Platform> platform_of(const Context& context) {
    return context.first_device().platform;
}

bool is_for_gl(const Context& context) {
    return shares_with_gl(context.get());
}

constexpr InfoKey context_keys[] = {
    known<Context, platform_of>("platform"),      known<Context, &Context::devices>("devices"),
    known<Context, device_count>("num_devices"),  {"reference_count", CL_CONTEXT_REFERENCE_COUNT},
    known<Context, is_for_gl>("gl").on_request(),
};

Obj context_info(Tcl_Interp* interp, Context& context, OptionalKey key) {
    return answer_info(interp, context, context_keys,
                       {"clGetContextInfo", clGetContextInfo, context.get()}, key);
}

Table context_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<context_info>("info", "?key?"),
        close_method,
    };
    return methods;
}

constexpr Subcommand context_command_rows[] = {
    subcommand<create_context>("createContext", "devices platform ?-onerror prefix? ?-gl boolean?"),
    subcommand<create_context_from_type>("createContextFromType",
                                         "platform type ?-onerror prefix? ?-gl boolean?"),
};

}  // namespace

const Table context_commands = context_command_rows;
const HandleKind Context::handle_kind{"cl-context", "context", context_methods};

Context::~Context() {
    if (!array_device) {
        unpin_host_memory(get());
    }
}

void Context::pin_host_memory() const {
    pinion::pin_host_memory(get(), first_device().id());
}

void Context::require_device(const DeviceObject& device, std::string_view call) const {
    if (!contains(devices, device)) {
        throw driver_error(CL_INVALID_DEVICE, call, device.info.name + " is not in the context");
    }
}

Error Context::foreign_object(const Object& object, std::string_view call) {
    return driver_error(CL_INVALID_CONTEXT, call,
                        fmt::format("the {} belongs to another context", object.kind().noun));
}

}  // namespace pinion::tcl::opencl
