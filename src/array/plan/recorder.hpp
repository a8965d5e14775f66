#pragma once

#include <span>

#include "array/plan/tape.hpp"

namespace pinion {

/// While it lives, it hears of each plan that its thread runs.
class Recorder {
public:
    Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// Runs a plan, and tells each recorder.
    static void run(const Ref<Plan>& plan, Device& device, Plan::Slots& slots, Plan::Memory memory);

    /// Nothing, unless the devices did no work but those plans, and `after` could take the place of
    /// `before` in them. `counter` is the input that holds a loop's counter, or null.
    std::optional<Tape::Contents> contents(std::span<const Array> before,
                                           std::span<const Array> after, Storage* counter) const;

private:
    struct Recorded {
        Ref<Plan> plan;
        Plan::Slots slots;
    };

    void note(const Ref<Plan>& plan, Device& device, const Plan::Slots& slots);

    Recorder* outer_;
    Ref<Device> device_;
    std::vector<Recorded> runs_;
    std::size_t bytes_ = 0;
    bool is_spoilt_ = false;
    /// The commands that the thread would have queued by now, if only plans had queued any.
    std::int64_t commands_;
};

/// Whether work on these arrays is small enough for launches to be what counts.
bool suit_recording(std::span<const Array> arrays);

}  // namespace pinion
