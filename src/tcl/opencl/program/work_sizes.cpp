#include "tcl/opencl/program/work_sizes.hpp"

#include <algorithm>

#include "runtime/groups.hpp"

namespace pinion::tcl::opencl {
namespace {

// Beyond any launch that could end, and below where drivers' own arithmetic overflows.
constexpr std::size_t most_work_items = std::size_t{1} << 48;
constexpr std::size_t most_groups = (std::size_t{1} << 31) - 1;

}  // namespace

Range range_of(const Sizes& global, Tcl_Obj* local_word) {
    if (global.count == 0) {
        throw driver_error(CL_INVALID_WORK_DIMENSION, launch_call, "the global size is empty");
    }
    if (global.product() > most_work_items) {
        throw driver_error(CL_INVALID_GLOBAL_WORK_SIZE, launch_call,
                           fmt::format("the global size {} has more than {} work-items",
                                       global.describe(), most_work_items));
    }
    Range range{static_cast<cl_uint>(global.count), global.padded(1), {}};
    const Sizes local = local_word != nullptr ? sizes_of(local_word) : Sizes{};
    if (local.count == 0) {
        return range;
    }
    local.require_count(global.count, "the local size");
    const auto zeros = std::count(local.values.begin(), local.values.begin() + local.count, 0U);
    if (zeros == 0) {
        range.local = local.padded(1);
    } else if (static_cast<std::size_t>(zeros) < local.count) {
        throw driver_error(
            CL_INVALID_WORK_GROUP_SIZE, launch_call,
            fmt::format("the local size {} must have no zero, or only zeros", local.describe()));
    }
    return range;
}

void check_groups(const Range& range, cl_kernel kernel, const DeviceInfo& device) {
    if (range.local[0] == 0) {
        return;
    }
    const Sizes global{range.dimensions, range.global};
    const Sizes local{range.dimensions, range.local};
    const std::size_t limit = largest_group_of(kernel, device);
    if (local.product() > limit) {
        throw driver_error(CL_INVALID_WORK_GROUP_SIZE, launch_call,
                           fmt::format("the local size {} exceeds the {} work-items that {} allows "
                                       "in a group of this kernel",
                                       local.describe(), limit, device.name));
    }
    for (std::size_t i = 0; i < range.dimensions; ++i) {
        if (range.global[i] % range.local[i] != 0) {
            throw driver_error(CL_INVALID_WORK_GROUP_SIZE, launch_call,
                               fmt::format("the local size {} does not divide the global size {}",
                                           local.describe(), global.describe()));
        }
    }
}

void check_group_count(const Range& range) {
    const Sizes global{range.dimensions, range.global};
    if (global.product() <= most_groups) {
        return;
    }
    // Left to itself, a driver may choose groups of one.
    const std::size_t group = range.local[0] != 0 ? Sizes{3, range.local}.product() : 1;
    if (global.product() / group > most_groups) {
        throw driver_error(
            CL_INVALID_GLOBAL_WORK_SIZE, launch_call,
            fmt::format("the global size {} needs a local size that makes at most {} groups",
                        global.describe(), most_groups));
    }
}

void check_local_memory(std::size_t bytes, const DeviceInfo& device) {
    if (bytes > device.local_memory) {
        throw driver_error(CL_OUT_OF_RESOURCES, launch_call,
                           fmt::format("the kernel needs {} bytes of local memory, and {} has {}",
                                       bytes, device.name, device.local_memory));
    }
}

}  // namespace pinion::tcl::opencl
