#include "tcl/opencl/platform/device.hpp"

#include <algorithm>

#include "base/system_libraries.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr Named device_types[] = {
    {"default", CL_DEVICE_TYPE_DEFAULT}, {"cpu", CL_DEVICE_TYPE_CPU},
    {"gpu", CL_DEVICE_TYPE_GPU},         {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
    {"custom", CL_DEVICE_TYPE_CUSTOM},   {"all", CL_DEVICE_TYPE_ALL},
};

constexpr InfoKey platform_keys[] = {
    {"name", CL_PLATFORM_NAME, As::text},
    {"vendor", CL_PLATFORM_VENDOR, As::text},
    {"profile", CL_PLATFORM_PROFILE, As::text},
    {"version", CL_PLATFORM_VERSION, As::text},
    {"numeric_version", CL_PLATFORM_NUMERIC_VERSION, As::version},
    {"extensions", CL_PLATFORM_EXTENSIONS, As::text},
    {"extensions_with_version", CL_PLATFORM_EXTENSIONS_WITH_VERSION, As::versions},
    {"host_timer_resolution", CL_PLATFORM_HOST_TIMER_RESOLUTION},
};

/// The position from 0 of the `n`th of `count` things.
std::size_t position_of(std::int64_t n, std::size_t count, std::string_view what) {
    if (count == 0) {
        throw no_device_error().within(fmt::format("there is no {} {}", what, n));
    }
    if (n < 1 || static_cast<std::size_t>(n) > count) {
        throw Error({"VALUE", "INDEX"}, "there is no {} {}: they count from 1 to {}", what, n,
                    count);
    }
    return static_cast<std::size_t>(n - 1);
}

Obj get_platform(Tcl_Interp* interp, std::optional<std::int64_t> n) {
    const std::vector<cl_platform_id>& platforms = all_platforms();
    if (!n) {
        return make_unsigned(platforms.size());
    }
    return new_handle<Platform>(interp, platforms[position_of(*n, platforms.size(), "platform")]);
}

Obj platform_info(Tcl_Interp* interp, Platform& platform, OptionalKey key) {
    return answer_info(interp, platform, platform_keys,
                       {"clGetPlatformInfo", clGetPlatformInfo, platform.id}, key);
}

Obj get_device(Tcl_Interp* interp, const Ref<Platform>& platform, std::string_view type,
               std::optional<std::int64_t> n) {
    const std::vector<cl_device_id> devices = list_devices(platform->id, device_type_of(type));
    if (!n) {
        return make_unsigned(devices.size());
    }
    if (devices.empty()) {
        throw driver_error(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs",
                           fmt::format("the platform has no device of type {}", type));
    }
    cl_device_id id = devices[position_of(*n, devices.size(), "device")];
    return new_handle<DeviceObject>(interp, id, platform);
}

using Partition = std::vector<cl_device_partition_property>;

Partition partition_of(const DeviceObject& device, std::string_view scheme_name, Tcl_Obj* value) {
    using Property = Partition::value_type;
    const auto scheme =
        static_cast<Property>(choose(scheme_name, partition_schemes, "bad partition scheme"));
    const auto offered = query_list<Property>("clGetDeviceInfo", clGetDeviceInfo, device.id(),
                                              CL_DEVICE_PARTITION_PROPERTIES);
    require_feature(std::find(offered.begin(), offered.end(), scheme) != offered.end(),
                    fmt::format("making sub-devices {}", scheme_name), device.info);

    if (scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) {
        const cl_ulong domain = choose(text_of(value), affinity_domains, "bad affinity domain");
        return {scheme, static_cast<Property>(domain), 0};
    }
    const bool by_counts = scheme == CL_DEVICE_PARTITION_BY_COUNTS;
    Partition partition{scheme};
    std::size_t left = device.info.compute_units;
    for (Tcl_Obj* word : by_counts ? items_of(value) : Words(&value, 1)) {
        const std::size_t units = count_of(word);
        if (units == 0 || units > left) {
            throw driver_error(CL_INVALID_DEVICE_PARTITION_COUNT, "clCreateSubDevices",
                               fmt::format("cannot take {} from {} compute units",
                                           quote(text_of(value)), device.info.compute_units));
        }
        left -= units;
        partition.push_back(static_cast<Property>(units));
    }
    if (partition.size() == 1) {
        throw Error({"VALUE", "EMPTY"}, "expected at least one count of compute units");
    }
    partition.insert(partition.end(), by_counts ? 2 : 1, 0);
    return partition;
}

Obj create_sub_devices(Tcl_Interp* interp, const Ref<DeviceObject>& device, std::string_view scheme,
                       Tcl_Obj* value) {
    constexpr std::string_view call = "clCreateSubDevices";
    const Partition partition = partition_of(*device, scheme, value);
    cl_uint count = 0;
    check(clCreateSubDevices(device->id(), partition.data(), 0, nullptr, &count), call);
    std::vector<cl_device_id> ids(count);
    check(clCreateSubDevices(device->id(), partition.data(), count, ids.data(), nullptr), call);
    Devices parts;
    for (cl_device_id id : ids) {
        parts.push_back(make_ref<DeviceObject>(id, device->platform, device));
    }
    return info_value(interp, parts);
}

Obj read_timers(DeviceObject& device) {
    const bool has_timers =
        device.info.has_version(2, 1) &&
        query<cl_ulong>("clGetPlatformInfo", clGetPlatformInfo, device.platform->id,
                        CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0;
    require_feature(has_timers, "reading the device's and the host's timers", device.info);
    cl_ulong on_device = 0;
    cl_ulong on_host = 0;
    check(PINION_NEWER(clGetDeviceAndHostTimer)(device.id(), &on_device, &on_host),
          "clGetDeviceAndHostTimer");
    return ListBuilder()
        .put("device", make_unsigned(on_device))
        .put("host", make_unsigned(on_host))
        .list();
}

Table platform_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<platform_info>("info", "?key?").senior(),
        close_method,
    };
    return methods;
}

Table device_methods() {
    static constexpr Subcommand methods[] = {
        subcommand<device_info>("info", "?key?").senior(),
        subcommand<read_timers>("timers", ""),
        close_method,
    };
    return methods;
}

constexpr Subcommand device_command_rows[] = {
    subcommand<get_platform>("getPlatformID", "?number?"),
    subcommand<get_device>("getDeviceID", "platform type ?number?"),
    subcommand<create_sub_devices>("createSubDevices", "device scheme value"),
};

}  // namespace

const Table device_commands = device_command_rows;
const HandleKind Platform::handle_kind{"cl-platform", "platformID", platform_methods};
const HandleKind DeviceObject::handle_kind{"cl-device", "deviceID", device_methods};

DeviceObject::DeviceObject(cl_device_id device, Ref<Platform> its_platform,
                           Ref<DeviceObject> its_parent)
    : Object(handle_kind),
      platform(std::move(its_platform)),
      parent(std::move(its_parent)),
      sub_device(parent ? device : nullptr),
      info(describe_device(device)) {}

std::vector<cl_device_id> ids_of(const Devices& devices) {
    std::vector<cl_device_id> ids;
    for (const Ref<DeviceObject>& device : devices) {
        ids.push_back(device->id());
    }
    return ids;
}

bool contains(const Devices& devices, const DeviceObject& device) {
    return std::any_of(devices.begin(), devices.end(), [&](const Ref<DeviceObject>& member) {
        return member->id() == device.id();
    });
}

cl_device_type device_type_of(std::string_view word) {
    return choose(word, device_types, "Invalid parameter");
}

void require_feature(bool is_supported, std::string_view feature, const DeviceInfo& device) {
    if (!is_supported) {
        throw Error({"DEVICE", "FEATURE"}, "{} is not supported by {}", feature, device.name);
    }
}

void* find_entry_point(const char* name) {
    void* function = find_global_symbol(name);
    if (function == nullptr) {
        throw Error({"DEVICE", "FEATURE"}, "{} is not supported by this system's OpenCL loader",
                    name);
    }
    return function;
}

}  // namespace pinion::tcl::opencl
