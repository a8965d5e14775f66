#pragma once

#include "tcl/opencl/events/backlog.hpp"
#include "tcl/opencl/platform/context.hpp"

namespace pinion::tcl::opencl {

class Queue final : public Object {
public:
    static const HandleKind handle_kind;

    Queue(Handle<cl_command_queue> queue, Ref<Context> its_context, Ref<DeviceObject> its_device,
          bool is_out_of_order);

    cl_command_queue get() const { return queue_.get(); }
    bool is_in_order() const { return is_in_order_; }

    /// Whether this is the queue on which Pinion's arrays compute.
    bool serves_arrays() const {
        return context->array_device && context->array_device->queue() == get();
    }

    void finish();

    /// Counts a command. Now and then this waits for much older ones, so that a script which
    /// queues faster than the device works does not fill the memory with the driver's records.
    void count_command();

    Ref<Context> context;
    Ref<DeviceObject> device;
    /// What any of its commands waits for, and what each later one will.
    Gates all_gates;
    Gates inherited_gates;

private:
    void on_close() noexcept override;

    Handle<cl_command_queue> queue_;
    QueueRecord record_;
    bool is_in_order_;
    std::size_t unfinished_commands_ = 0;
    Handle<cl_event> checkpoint_;
};

}  // namespace pinion::tcl::opencl
