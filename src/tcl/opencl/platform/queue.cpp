#include "tcl/opencl/platform/queue.hpp"

#include "runtime/finish.hpp"
#include "tcl/opencl/events/submission.hpp"
#include "tcl/opencl/info.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t commands_between_checkpoints = 4096;

Obj create_queue(Tcl_Interp* interp, const Ref<Context>& context, const Ref<DeviceObject>& device,
                 const Options& options) {
    constexpr std::string_view call = "clCreateCommandQueue";
    context->require_device(*device, call);
    const bool is_out_of_order = options.get<bool>("-outoforder").value_or(false);
    cl_command_queue_properties properties = 0;
    if (is_out_of_order) {
        properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        const auto offered = device->value<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES);
        require_feature((offered & properties) != 0, "an out-of-order queue", device->info);
    }
    if (options.get<bool>("-profiling").value_or(false)) {
        properties |= CL_QUEUE_PROFILING_ENABLE;
    }
    return new_handle<Queue>(
        interp, create(call, clCreateCommandQueue, context->get(), device->id(), properties),
        context, device, is_out_of_order);
}

constexpr InfoKey queue_keys[] = {
    known<Queue, &Queue::context>("context"),
    known<Queue, &Queue::device>("device"),
    {"properties", CL_QUEUE_PROPERTIES, As::flags, queue_properties},
    {"reference_count", CL_QUEUE_REFERENCE_COUNT},
};

Obj queue_info(Tcl_Interp* interp, Queue& queue, OptionalKey key) {
    return answer_info(interp, queue, queue_keys,
                       {"clGetCommandQueueInfo", clGetCommandQueueInfo, queue.get()}, key);
}

void flush(Queue& queue) {
    check(clFlush(queue.get()), "clFlush");
}

void finish(Queue& queue) {
    queue.finish();
}

Obj enqueue_marker(Tcl_Interp* interp, Queue& queue, const Options& options) {
    Submission submission(interp, queue, "clEnqueueMarkerWithWaitList", options);
    submission.enqueue_marker();
    return submission.result();
}

Obj enqueue_barrier(Tcl_Interp* interp, Queue& queue, const Options& options) {
    Submission submission(interp, queue, "clEnqueueBarrierWithWaitList", options);
    submission.enqueue_barrier();
    return submission.result();
}

constexpr Subcommand own_methods[] = {
    subcommand<flush>("flush", "").senior(),
    subcommand<finish>("finish", "").senior(),
    subcommand<enqueue_marker>("enqueueMarker", PINION_EVENT_OPTIONS),
    subcommand<enqueue_barrier>("enqueueBarrier", PINION_EVENT_OPTIONS),
    subcommand<queue_info>("info", "?key?"),
    close_method,
};

Table queue_methods() {
    // Never destroyed, because other threads may still run while the process exits.
    static const auto& methods = *[] {
        auto* rows = new std::vector<Subcommand>;
        for (const Table& part :
             {launch_methods, buffer_transfer_methods, rectangle_methods, image_transfer_methods,
              map_methods, gl_methods, Table(own_methods)}) {
            rows->insert(rows->end(), part.begin(), part.end());
        }
        return rows;
    }();
    return methods;
}

constexpr Subcommand queue_command_rows[] = {
    subcommand<create_queue>("createCommandQueue",
                             "context device ?-outoforder boolean? ?-profiling boolean?"),
};

}  // namespace

const Table queue_commands = queue_command_rows;
const HandleKind Queue::handle_kind{"cl-cqueue", "queue", queue_methods};

Queue::Queue(Handle<cl_command_queue> queue, Ref<Context> its_context, Ref<DeviceObject> its_device,
             bool is_out_of_order)
    : Object(handle_kind),
      context(std::move(its_context)),
      device(std::move(its_device)),
      queue_(std::move(queue)),
      record_(queue_.get()),
      is_in_order_(!is_out_of_order) {}

void Queue::finish() {
    all_gates.require_open("clFinish");
    check(finish_queue(get()), "clFinish");
    unfinished_commands_ = 0;
    checkpoint_ = {};
    release_ended();
}

void Queue::count_command() {
    // A driver may order commands by their buffers too, so any gate may be in the way.
    if (++unfinished_commands_ % commands_between_checkpoints != 0 || any_gate_is_shut()) {
        return;
    }
    const Handle<cl_event> older = std::exchange(checkpoint_, mark_queue(get()));
    if (cl_event event = older.get()) {
        // A failure is for whoever asked for the failed command's event.
        clWaitForEvents(1, &event);
    }
}

// Some drivers wait when a busy queue is released, and the exit must still be able to finish it.
void Queue::on_close() noexcept {
    try {
        if (unfinished_commands_ > 0) {
            hold_until(mark_queue(get()), {Ref<Counted>(this)});
        }
        release_ended();
    } catch (const std::exception&) {
        // With no marker to tell when the work ends, it must end now.
        if (!any_gate_is_shut()) {
            finish_queue(get());
        }
    }
}

}  // namespace pinion::tcl::opencl
