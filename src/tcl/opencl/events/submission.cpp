#include "tcl/opencl/events/submission.hpp"

namespace pinion::tcl::opencl {

void Submission::read(const Options& options) {
    gives_event_ = options.get<bool>("-event").value_or(false);
    blocks_ = blocks_ && options.get<bool>("-blocking").value_or(!gives_event_);
    if (Tcl_Obj* events = options.find("-wait")) {
        awaited_ = objects_of<Event>(interp_, events);
    }
    for (const Ref<Event>& event : awaited_) {
        queue_.context->require_same(*event->context, *event, call_);
        // PoCL would keep such a command in its queue for ever.
        if (status_word(event->get()) == "error") {
            throw driver_error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, call_,
                               "an event to wait for has failed");
        }
        waits_.push_back(event->get());
        gates_.add(event->gates);
    }
}

// Holding the storage keeps it out of the pools, and makes any change to the array copy it first.
const void* Submission::source_bytes(const Array& array) {
    hold(array.storage());
    return array.host_bytes();
}

void* Submission::target_bytes(const Array& array) {
    hold(array.storage());
    return array.writable_host_bytes();
}

cl_mem Submission::source_buffer(const Array& array) {
    if (!queue_.serves_arrays()) {
        hold(array.storage());
        follows_arrays_ = true;
    }
    return array.buffer(*queue_.context->array_device);
}

void Submission::precede_arrays() {
    precedes_arrays_ = !queue_.serves_arrays();
    follows_arrays_ = precedes_arrays_;
}

void Submission::prepare() {
    gates_.add(queue_.inherited_gates);
    if (gates_.any_shut()) {
        if (blocks_) {
            gates_.require_open(call_);
        }
        if (precedes_arrays_ || queue_.serves_arrays()) {
            throw Error({"DEVICE", "DEADLOCK"},
                        "{} failed: work that arrays depend on cannot wait for a user event",
                        call_);
        }
    }
    queue_.count_command();
    if (follows_arrays_) {
        arrays_ready_ = mark_queue(queue_.context->array_device->queue());
        waits_.push_back(arrays_ready_.get());
    }
}

cl_event* Submission::event_slot() {
    // PoCL ends the process when a command fails whose event nobody holds, and a user event can
    // make any command fail.
    is_loan_ = !blocks_ && (!holdings_.empty() || any_gate_is_shut());
    const bool is_awaited = waits_afterwards_ || precedes_arrays_;
    return gives_event_ || needs_event_ || is_awaited || is_loan_ ? event_.receive() : nullptr;
}

void Submission::conclude(cl_int status) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        const DeviceInfo& device = queue_.device->info;
        throw driver_error(status, call_,
                           fmt::format("out of memory on {}, which has {} bytes; arrays hold {}",
                                       device.name, device.memory, stats().bytes_live));
    }
    check(status, call_);
    if (blocks_ || event_) {
        release_oldest();
    }
    if (is_loan_) {
        hold_until(event_, std::move(holdings_));
    }
    queue_.all_gates.add(gates_);
    if (queue_.is_in_order()) {
        queue_.inherited_gates.add(gates_);
    }
    cl_event queued = event_.get();
    // An error would tell the script that the command has not run. A wait serves as well.
    if (!announce(queued) && !gates_.any_shut()) {
        clWaitForEvents(1, &queued);
    }
    if (waits_afterwards_) {
        check(clWaitForEvents(1, &queued), "clWaitForEvents");
    }
}

// Nothing may wait for an event, or poll it, before its queue is flushed.
bool Submission::announce(cl_event queued) const {
    if ((gives_event_ || precedes_arrays_) && clFlush(queue_.get()) != CL_SUCCESS) {
        return false;
    }
    return !precedes_arrays_ || clEnqueueBarrierWithWaitList(queue_.context->array_device->queue(),
                                                             1, &queued, nullptr) == CL_SUCCESS;
}

void Submission::enqueue_marker() {
    if (awaited_.empty()) {
        gates_.add(queue_.all_gates);
    }
    enqueue(clEnqueueMarkerWithWaitList);
}

void Submission::enqueue_barrier() {
    if (awaited_.empty()) {
        gates_.add(queue_.all_gates);
    }
    enqueue(clEnqueueBarrierWithWaitList);
    queue_.inherited_gates.add(gates_);
}

void Submission::enqueue_nothing() {
    if (gives_event_ || !awaited_.empty()) {
        enqueue_marker();
    }
}

Obj Submission::result(Outcome outcome) {
    if (!gives_event_) {
        return outcome(interp_);
    }
    const auto event = make_ref<Event>(event_, queue_.context);
    event->queue = Ref<Queue>(&queue_);
    event->gates = gates_;
    event->outcome = std::move(outcome);
    return event->handle(interp_);
}

}  // namespace pinion::tcl::opencl
