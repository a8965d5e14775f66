#pragma once

// One command on its way into a queue, with the options that all commands share.

#include "array/core/array.hpp"
#include "runtime/device_memory.hpp"
#include "tcl/opencl/events/event.hpp"

namespace pinion::tcl::opencl {

class Submission {
public:
    /// Whether the command is a transfer that a script waits for, unless it asks not to.
    enum class Kind : std::uint8_t { queued, blocking };

    /// Reads the options `-wait`, `-event` and `-blocking`. `call` names the command in errors.
    Submission(Tcl_Interp* interp, Queue& queue, std::string_view call, const Options& options,
               Kind kind = Kind::queued)
        : interp_(interp), queue_(queue), call_(call), blocks_(kind == Kind::blocking) {
        if (kind == Kind::blocking) {
            queue.context->pin_host_memory();
        }
        if (!options.empty()) {
            read(options);
        }
    }

    Queue& queue() const { return queue_; }
    std::string_view call() const { return call_; }
    cl_bool blocks() const { return blocks_ ? CL_TRUE : CL_FALSE; }

    /// Keeps something alive until the command has ended.
    void hold(Counted& needed) { holdings_.emplace_back(&needed); }

    /// The elements of a dense array on the host, which stay as they are while the command runs.
    const void* source_bytes(const Array& array);
    void* target_bytes(const Array& array);

    /// The memory of an array that lives in the queue's context, for the command to read.
    cl_mem source_buffer(const Array& array);

    /// The command writes to an array's memory, so later work on arrays must come after it.
    void precede_arrays();

    /// For a call without a blocking flag that stands in for one that has it.
    void wait_afterwards() { waits_afterwards_ = blocks_; }

    /// Runs a check of the command's arguments, whose errors become failures of the call.
    template <class Check>
    auto checking(const Check& check_arguments) const {
        try {
            return check_arguments();
        } catch (const Error& error) {
            throw error.within(fmt::format("{} failed", call_));
        }
    }

    /// Calls a `clEnqueue` function, supplying the queue before `args` and the events after them.
    template <class Function, class... Args>
    void enqueue(Function function, Args... args) {
        prepare();
        conclude(retry_with_empty_pools([&] {
            return function(queue_.get(), args..., static_cast<cl_uint>(waits_.size()),
                            waits_.empty() ? nullptr : waits_.data(), event_slot());
        }));
    }

    /// The same for a command on `count` things, which may be none.
    template <class Function, class... Args>
    void enqueue_for(std::size_t count, Function function, Args... args) {
        if (count == 0) {
            enqueue_nothing();
        } else {
            enqueue(function, args...);
        }
    }

    void enqueue_marker();
    void enqueue_barrier();

    /// For a command with nothing to do, which drivers treat in different ways.
    void enqueue_nothing();

    /// The command's event, which must then be made. Ask before `enqueue`, and read it after.
    const Handle<cl_event>& event() {
        needs_event_ = true;
        return event_;
    }

    /// What the script gets: the event if it asked for one, and otherwise the outcome.
    Obj result() { return gives_event_ ? result(Outcome()) : Obj(); }
    Obj result(Outcome outcome);

private:
    void read(const Options& options);
    void prepare();
    cl_event* event_slot();
    void conclude(cl_int status);
    /// Lets other queues wait for the command, and makes that of arrays do so. False if refused.
    bool announce(cl_event queued) const;

    Tcl_Interp* interp_;
    Queue& queue_;
    std::string_view call_;
    bool blocks_;
    bool gives_event_ = false;
    bool needs_event_ = false;
    /// Whether the backlog keeps the event and the holdings until the command has ended.
    bool is_loan_ = false;
    bool waits_afterwards_ = false;
    bool follows_arrays_ = false;
    bool precedes_arrays_ = false;
    std::vector<Ref<Event>> awaited_;
    std::vector<cl_event> waits_;
    Gates gates_;
    Holdings holdings_;
    Handle<cl_event> arrays_ready_;
    Handle<cl_event> event_;
};

}  // namespace pinion::tcl::opencl
