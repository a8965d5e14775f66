#pragma once

// The size of work-groups. A device may allow a kernel smaller ones than it allows in general,
// and tells only once the kernel is built, with its size compiled in.

#include "base/scope_exit.hpp"
#include "runtime/discovery.hpp"
#include "runtime/kernel.hpp"

namespace pinion {

class GroupsTooLarge : public Error {
public:
    GroupsTooLarge(const Kernel& kernel, std::size_t wanted);

    std::size_t allowed() const { return allowed_; }

private:
    std::size_t allowed_;
};

/// The most work-items that the device allows in a group of this kernel.
std::size_t largest_group_of(cl_kernel kernel, const DeviceInfo& device);

/// False if the kernel is built, and the range has fixed groups that are too large for it.
bool groups_fit(const Kernel& kernel, const Range& range);

/// Throws `GroupsTooLarge` unless they do. Every launch checks this.
void check_groups_fit(const Kernel& kernel, const Range& range);

/// What `Device::group_size` keeps to in this thread, beside the device's own limit.
std::size_t& group_limit();

/// Runs `work`, and again with smaller groups whenever one of its kernels needs them. So it must
/// change nothing but its own results before its last launch with fixed groups.
template <class Work>
auto with_fitting_groups(const Work& work) {
    std::size_t& limit = group_limit();
    const ScopeExit restore([&limit, outer = limit] { limit = outer; });
    while (true) {
        try {
            return work();
        } catch (const GroupsTooLarge& refusal) {
            if (refusal.allowed() >= limit) {
                throw;
            }
            limit = refusal.allowed();
        }
    }
}

}  // namespace pinion
