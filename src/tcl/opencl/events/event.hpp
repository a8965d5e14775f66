#pragma once

#include <functional>

#include "tcl/opencl/platform/queue.hpp"

namespace pinion::tcl::opencl {

/// Makes the result of a command, once the command has completed.
using Outcome = std::function<Obj(Tcl_Interp*)>;

struct Event final : Object {
    static const HandleKind handle_kind;

    Event(Handle<cl_event> owned, Ref<Context> its_context)
        : Object(handle_kind), context(std::move(its_context)), event(std::move(owned)) {}

    cl_event get() const { return event.get(); }

    Ref<Context> context;
    /// A user event has a gate of its own, and any other has a queue.
    Ref<Queue> queue;
    Ref<Gate> own_gate;
    Handle<cl_event> event;
    Gates gates;
    Outcome outcome;

private:
    void on_close() noexcept override;
};

}  // namespace pinion::tcl::opencl
