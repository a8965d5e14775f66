#pragma once

#include "runtime/discovery.hpp"
#include "tcl/opencl/handle.hpp"
#include "tcl/opencl/words.hpp"

namespace pinion::tcl::opencl {

struct Platform final : Object {
    static const HandleKind handle_kind;

    explicit Platform(cl_platform_id platform) : Object(handle_kind), id(platform) {}

    cl_platform_id id;
};

struct DeviceObject final : Object {
    static const HandleKind handle_kind;

    /// With a parent, this takes over the reference that clCreateSubDevices gave.
    DeviceObject(cl_device_id device, Ref<Platform> its_platform,
                 Ref<DeviceObject> its_parent = {});

    cl_device_id id() const { return info.id; }

    template <class T>
    T value(cl_device_info key) const {
        return query<T>("clGetDeviceInfo", clGetDeviceInfo, id(), key);
    }

    Ref<Platform> platform;
    /// Both are null for a whole device, which is not counted: an older driver lacks the calls.
    Ref<DeviceObject> parent;
    Handle<cl_device_id> sub_device;
    DeviceInfo info;
};

using Devices = std::vector<Ref<DeviceObject>>;

std::vector<cl_device_id> ids_of(const Devices& devices);

/// Several objects may stand for one device.
bool contains(const Devices& devices, const DeviceObject& device);

cl_device_type device_type_of(std::string_view word);

/// Throws an error that names the feature and the device, unless it is supported.
void require_feature(bool is_supported, std::string_view feature, const DeviceInfo& device);

/// The loader's function `name`. See PINION_NEWER.
void* find_entry_point(const char* name);

/// A function from after OpenCL 1.2, found at run time because an old loader lacks it. Check the
/// device's version first: the loader crashes on a call that the driver does not have.
#define PINION_NEWER(function) reinterpret_cast<decltype(&(function))>(find_entry_point(#function))

extern const Names partition_schemes, affinity_domains;

inline constexpr Named queue_properties[] = {
    {"out_of_order_exec_mode_enable", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
    {"profiling_enable", CL_QUEUE_PROFILING_ENABLE},
    {"on_device", CL_QUEUE_ON_DEVICE},
    {"on_device_default", CL_QUEUE_ON_DEVICE_DEFAULT},
};

/// The `info` method of a device.
Obj device_info(Tcl_Interp* interp, DeviceObject& device, std::optional<std::string_view> key);

}  // namespace pinion::tcl::opencl
