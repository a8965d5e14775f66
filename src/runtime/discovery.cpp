#include "runtime/discovery.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <exception>
#include <tuple>

#include "base/system_libc.hpp"
#include "runtime/installed_drivers.hpp"

namespace pinion {
namespace {

struct Inventory {
    std::vector<cl_platform_id> platforms;
    std::vector<DeviceInfo> devices;
};

template <class T>
T device_value(cl_device_id device, cl_device_info key) {
    return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, key);
}

std::string device_text(cl_device_id device, cl_device_info key) {
    return query_text("clGetDeviceInfo", clGetDeviceInfo, device, key);
}

std::string platform_text(cl_platform_id platform, cl_platform_info key) {
    return query_text("clGetPlatformInfo", clGetPlatformInfo, platform, key);
}

// At its first call, the Khronos loader that CUDA installs cuts this variable short at the first
// colon. Child processes would then see only the first driver.
cl_int start_loader(cl_uint& platform_count) {
    constexpr const char* variable = "OCL_ICD_FILENAMES";
    const std::optional<std::string> drivers = path_variable(variable);
    const cl_int status = clGetPlatformIDs(0, nullptr, &platform_count);
    if (drivers && drivers != path_variable(variable)) {
        set_path_variable(variable, *drivers);
    }
    return status;
}

std::vector<cl_platform_id> list_platforms() {
    cl_uint count = 0;
    const cl_int status = start_loader(count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0)) {
        return {};
    }
    check(status, "clGetPlatformIDs");
    std::vector<cl_platform_id> platforms(count);
    check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
    return platforms;
}

// A driver whose hardware is absent may fail here, and must not hide the other drivers. But a
// shortage may pass, so it must not leave the process without any device for good.
std::vector<cl_device_id> present_devices(const std::vector<cl_platform_id>& platforms) {
    std::vector<cl_device_id> devices;
    std::exception_ptr shortage;
    for (cl_platform_id platform : platforms) {
        try {
            const std::vector<cl_device_id> more = list_devices(platform, CL_DEVICE_TYPE_ALL);
            devices.insert(devices.end(), more.begin(), more.end());
        } catch (const Error& error) {
            if (is_shortage(error)) {
                shortage = std::current_exception();
            }
        }
    }
    if (devices.empty() && shortage) {
        std::rethrow_exception(shortage);
    }
    return devices;
}

// One thread takes the whole inventory, because PoCL's start-up is not safe to enter twice.
const Inventory& inventory() {
    check_not_forked();
    static const Inventory* const found = [] {
        watch_for_fork();
        Inventory result{list_platforms(), {}};
        warn_of_unloadable_drivers(result.platforms.size());
        for (cl_device_id device : present_devices(result.platforms)) {
            result.devices.push_back(describe_device(device));
        }
        // Scripts take the first platform, and the loader's order is a matter of chance.
        std::stable_partition(result.platforms.begin(), result.platforms.end(), [&](auto platform) {
            return std::ranges::count(result.devices, platform, &DeviceInfo::platform) > 0;
        });
        return new Inventory(std::move(result));
    }();
    return *found;
}

// A group has a limit of its own along each dimension.
std::size_t longest_group(cl_device_id device) {
    const auto items = device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const auto sides = query_list<std::size_t>("clGetDeviceInfo", clGetDeviceInfo, device,
                                               CL_DEVICE_MAX_WORK_ITEM_SIZES);
    return sides.empty() ? items : std::min(items, sides.front());
}

std::string_view find_lack(const DeviceInfo& device) {
    const auto is_true = [&](cl_device_info key) {
        return device_value<cl_bool>(device.id, key) != CL_FALSE;
    };
    if (!is_true(CL_DEVICE_AVAILABLE)) {
        return "to be available";
    }
    if (!device.has_version(1, 2)) {
        return "OpenCL 1.2";
    }
    if (!is_true(CL_DEVICE_COMPILER_AVAILABLE)) {
        return "a compiler";
    }
    if (!is_true(CL_DEVICE_ENDIAN_LITTLE)) {
        return "little-endian numbers";
    }
    const bool has_int64 = device_text(device.id, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" ||
                           device.has_extension("cles_khr_int64");
    return has_int64 ? "" : "64-bit integers";
}

bool is_gpu(const DeviceInfo& device) {
    return (device.type & CL_DEVICE_TYPE_GPU) != 0;
}

// PINION_SCHEDULE lets a CPU run the GPU's kernels and the reverse, so that both can be tested.
bool prefers_cpu_schedule(const DeviceInfo& device) {
    const char* variable = std::getenv("PINION_SCHEDULE");
    const std::string_view schedule = variable != nullptr ? variable : "";
    if (schedule.empty()) {
        // A CPU's work-items run long loops.
        return !is_gpu(device) && !device.driver.cuts_loops_short;
    }
    if (schedule != "cpu" && schedule != "gpu") {
        throw Error({"VALUE", "SETTING"}, "bad PINION_SCHEDULE {}: must be cpu or gpu",
                    quote(schedule));
    }
    return schedule == "cpu";
}

template <class Predicate>
const DeviceInfo* best_matching(Predicate matches) {
    const auto merit = [](const DeviceInfo& device) {
        return std::tuple(is_gpu(device), !device.driver.cuts_loops_short,
                          !device.shares_host_memory, device.compute_units * device.clock_mhz);
    };
    const DeviceInfo* best = nullptr;
    for (const DeviceInfo& device : all_devices()) {
        if (device.is_usable() && matches(device) &&
            (best == nullptr || merit(device) > merit(*best))) {
            best = &device;
        }
    }
    return best;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    const auto same = [](unsigned char a, unsigned char b) {
        return std::tolower(a) == std::tolower(b);
    };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

const DeviceInfo* match_device(std::string_view which) {
    std::size_t index = 0;
    const char* const end = which.data() + which.size();
    const auto [stop, status] = std::from_chars(which.data(), end, index);
    if (stop == end && status == std::errc() && index < all_devices().size()) {
        return &all_devices()[index];
    }
    // A short number is an index even when out of range; a long one, such as 4090, is a model.
    if (stop == end && which.size() < 3) {
        return nullptr;
    }
    if (which == "gpu" || which == "cpu") {
        return best_matching([&](const DeviceInfo& device) { return device.type_name() == which; });
    }
    return best_matching([&](const DeviceInfo& device) {
        return contains_ignoring_case(device.name, which) ||
               contains_ignoring_case(device.platform_name, which);
    });
}

}  // namespace

bool DeviceInfo::has_version(int major, int minor) const {
    // Both start with "OpenCL major.minor", in single digits.
    const std::string wanted = fmt::format("OpenCL {}.{}", major, minor);
    return version >= wanted && platform_version >= wanted;
}

bool DeviceInfo::has_extension(std::string_view extension) const {
    return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) !=
           std::string::npos;
}

std::string_view DeviceInfo::type_name() const {
    if (is_gpu(*this)) {
        return "gpu";
    }
    if ((type & CL_DEVICE_TYPE_CPU) != 0) {
        return "cpu";
    }
    return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "custom";
}

const std::vector<cl_platform_id>& all_platforms() {
    return inventory().platforms;
}

const std::vector<DeviceInfo>& all_devices() {
    return inventory().devices;
}

std::vector<cl_device_id> list_devices(cl_platform_id platform, cl_device_type type) {
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, type, 0, nullptr, &count);
    // Each platform with devices must have a default one, but Mesa 22's rusticl names none.
    if (status == CL_DEVICE_NOT_FOUND && type == CL_DEVICE_TYPE_DEFAULT) {
        std::vector<cl_device_id> devices = list_devices(platform, CL_DEVICE_TYPE_ALL);
        devices.resize(std::min<std::size_t>(devices.size(), 1));
        return devices;
    }
    // Some drivers have never heard of custom devices.
    if (status == CL_DEVICE_NOT_FOUND || status == CL_INVALID_DEVICE_TYPE) {
        return {};
    }
    check(status, "clGetDeviceIDs");
    std::vector<cl_device_id> devices(count);
    if (count > 0) {
        check(clGetDeviceIDs(platform, type, count, devices.data(), nullptr), "clGetDeviceIDs");
    }
    return devices;
}

DeviceInfo describe_device(cl_device_id device) {
    DeviceInfo info;
    info.id = device;
    info.platform = device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM);
    info.type = device_value<cl_device_type>(device, CL_DEVICE_TYPE);
    info.name = device_text(device, CL_DEVICE_NAME);
    info.vendor = device_text(device, CL_DEVICE_VENDOR);
    info.version = device_text(device, CL_DEVICE_VERSION);
    info.driver_version = device_text(device, CL_DRIVER_VERSION);
    info.platform_name = platform_text(info.platform, CL_PLATFORM_NAME);
    info.platform_version = platform_text(info.platform, CL_PLATFORM_VERSION);
    info.extensions = device_text(device, CL_DEVICE_EXTENSIONS);
    info.compute_units = device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    info.clock_mhz = device_value<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info.memory = device_value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    info.max_allocation = device_value<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info.local_memory = device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    info.max_group_size = longest_group(device);
    info.vector_bytes =
        sizeof(cl_float) * device_value<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info.lack = find_lack(info);
    info.has_float64 = switch_variable("PINION_FLOAT64", true) && info.has_extension("cl_khr_fp64");
    info.driver = traits_of_driver(info);
    info.shares_host_memory = device_value<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    info.rounds_float32_division =
        (device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) &
         CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    info.prefers_cpu_schedule = prefers_cpu_schedule(info);
    return info;
}

const DeviceInfo* best_device() {
    return best_matching([](const DeviceInfo&) { return true; });
}

const DeviceInfo& find_device(std::string_view which) {
    if (all_devices().empty()) {
        throw no_device_error();
    }
    if (const DeviceInfo* device = match_device(which)) {
        return *device;
    }
    std::string known;
    std::size_t index = 0;
    for (const DeviceInfo& device : all_devices()) {
        known += fmt::format("\n  {}: {} ({})", index++, device.name, device.type_name());
    }
    throw Error({"DEVICE", "UNKNOWN"}, "no device matches {}; the devices are:{}{}", quote(which),
                known, describe_failed_drivers());
}

Error no_device_error() {
    return Error({"DEVICE", "NONE"},
                 "no OpenCL device was found: install your GPU's OpenCL driver, or PoCL for the "
                 "CPU (pocl-opencl-icd on Debian and Ubuntu){}",
                 describe_failed_drivers());
}

std::string describe_failed_drivers() {
    std::string lines = describe_unloadable_drivers();
    for (cl_platform_id platform : all_platforms()) {
        if (std::ranges::count(all_devices(), platform, &DeviceInfo::platform) == 0) {
            lines += fmt::format("\nthe driver {} has found no device",
                                 quote(platform_text(platform, CL_PLATFORM_NAME)));
        }
    }
    return lines;
}

}  // namespace pinion
