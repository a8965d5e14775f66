#include "runtime/groups.hpp"

#include <limits>

namespace pinion {
namespace {

std::size_t items_in_group(const Range& range) {
    return range.local[0] * range.local[1] * range.local[2];
}

}  // namespace

GroupsTooLarge::GroupsTooLarge(const Kernel& kernel, std::size_t wanted)
    : Error({"DEVICE", "FEATURE"},
            "the kernel {} needs groups of {} work-items, and the device allows it {}", kernel.name,
            wanted, kernel.max_group_size),
      allowed_(kernel.max_group_size) {}

std::size_t largest_group_of(cl_kernel kernel, const DeviceInfo& device) {
    if (device.driver.understates_groups) {
        return device.max_group_size;
    }
    return query<std::size_t>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel,
                              device.id, CL_KERNEL_WORK_GROUP_SIZE);
}

bool groups_fit(const Kernel& kernel, const Range& range) {
    return range.kind != Range::Groups::fixed || !kernel.handle ||
           items_in_group(range) <= kernel.max_group_size;
}

void check_groups_fit(const Kernel& kernel, const Range& range) {
    if (!groups_fit(kernel, range)) {
        throw GroupsTooLarge(kernel, items_in_group(range));
    }
}

std::size_t& group_limit() {
    thread_local std::size_t limit = std::numeric_limits<std::size_t>::max();
    return limit;
}

}  // namespace pinion
