#pragma once

// The work that this thread has queued and that may not have ended: what it still needs, and
// what it waits for. All of it is finished before the thread or the process ends, because a driver
// that is still at work would crash the exit.

#include <vector>

#include "base/ref.hpp"
#include "runtime/opencl.hpp"

namespace pinion::tcl::opencl {

/// A user event, as the commands behind it see it. Only this thread can set it, so waiting for
/// such a command while the gate is shut would never end.
class Gate final : public Counted {
public:
    explicit Gate(Handle<cl_event> event);
    ~Gate() override;

    /// An abandoned gate tries again to open.
    bool is_shut() noexcept;

    /// Sets the event's status, and gives the driver's answer. It stays shut if that is a refusal.
    cl_int open(cl_int status) noexcept;

    /// No script can open it any more, so it opens as soon as the driver allows.
    void abandon() noexcept;

private:
    Handle<cl_event> event_;
    bool is_shut_ = true;
    bool is_abandoned_ = false;
};

/// The shut gates that some work waits for.
class Gates {
public:
    void add(const Ref<Gate>& gate) { gates_.push_back(gate); }
    void add(const Gates& others) {
        if (!others.gates_.empty()) {
            merge(others);
        }
    }

    bool any_shut() const;

    /// Throws, as a failure of `call`, if any is shut.
    void require_open(std::string_view call) const;

private:
    void merge(const Gates& others);

    std::vector<Ref<Gate>> gates_;
};

bool any_gate_is_shut();

/// While it lives, its queue is finished at exit.
class QueueRecord {
public:
    explicit QueueRecord(cl_command_queue queue);
    QueueRecord(const QueueRecord&) = delete;
    QueueRecord& operator=(const QueueRecord&) = delete;
    ~QueueRecord();

private:
    cl_command_queue queue_;
};

using Holdings = std::vector<Ref<Counted>>;

/// Keeps things alive until the event has ended, without anyone waiting for it.
void hold_until(Handle<cl_event> event, Holdings holdings);

/// Lets go of what the oldest ended events held. Its cost does not grow with the backlog.
void release_oldest();

/// Lets go of all that ended events held.
void release_ended();

}  // namespace pinion::tcl::opencl
