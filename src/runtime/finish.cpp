#include "runtime/finish.hpp"

#include <algorithm>

#include "runtime/discovery.hpp"

namespace pinion {
namespace {

// Mesa 22's rusticl waits only for the commands that have not been flushed.
bool may_forget_flushed_work() {
    static const bool may =
        std::ranges::count(all_devices(), "rusticl", &DeviceInfo::platform_name) > 0;
    return may;
}

}  // namespace

cl_int finish_queue(cl_command_queue queue) noexcept {
    if (in_forked_child() || !may_forget_flushed_work()) {
        return clFinish(queue);
    }
    const cl_int marked = clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr);
    const cl_int finished = clFinish(queue);
    return marked != CL_SUCCESS ? marked : finished;
}

}  // namespace pinion
