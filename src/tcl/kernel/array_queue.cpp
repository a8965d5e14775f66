// Handles for the context and the queue in which Pinion's arrays live.

#include <map>

#include "runtime/current_device.hpp"
#include "tcl/core/interp_data.hpp"
#include "tcl/opencl/platform/queue.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

/// The interpreter's object for the queue of the current device.
Queue& array_queue(Tcl_Interp* interp) {
    Device& device = current_device();
    Ref<Queue>& queue =
        interp_data<std::map<const Device*, Ref<Queue>>>(interp, "pinion::opencl::queues")[&device];
    if (!queue) {
        const auto object =
            make_ref<DeviceObject>(device.info().id, make_ref<Platform>(device.info().platform));
        const auto context =
            make_ref<Context>(Handle<cl_context>::share(device.context()), Devices{object});
        context->array_device = Ref<Device>(&device);
        queue = make_ref<Queue>(Handle<cl_command_queue>::share(device.lend_queue()), context,
                                object, false);
    }
    return *queue;
}

Obj current_queue(Tcl_Interp* interp) {
    return array_queue(interp).handle(interp);
}

Obj current_context(Tcl_Interp* interp) {
    return array_queue(interp).context->handle(interp);
}

constexpr Subcommand array_queue_command_rows[] = {
    subcommand<current_context>("context", ""),
    subcommand<current_queue>("queue", ""),
};

}  // namespace

const Table array_queue_commands = array_queue_command_rows;

}  // namespace pinion::tcl::opencl
