#pragma once

#include <memory>

#include "array/plan/recorder.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/symbolic_counter.hpp"

namespace pinion {

/// Where a `for` loop is in its range.
struct Counter : Stepper {
    std::int64_t last;

    bool has_ended() const { return step > 0 ? value > last : value < last; }
    /// The passes after the one that is about to start.
    std::uint64_t passes_after() const;
};

/// Runs the passes of a loop over small arrays without walking its statements.
///
/// It records the plans that one pass runs. If that pass did nothing else, and left the loop's
/// inputs as it found them but for the elements of arrays on the device, then the next would do
/// just the same: so running the plans again is that pass. The last pass is always walked, and sets
/// the variables that the loop does not read.
class Replay {
public:
    Replay(const ForRange& loop, const Script& script, Run& run, Frame& frame)
        : loop_(loop), script_(script), run_(run), frame_(frame) {}

    /// May run passes, and advance the counter. Its variable still has the value of the last pass.
    void before_pass(Counter& counter) {
        if (tape_ || ++passes_ >= next_attempt_) {
            replay_or_record(counter);
        }
    }

    /// Whether the counter's variable has been given a symbolic counter for the next pass.
    bool has_set_counter() const { return symbolic_ != nullptr; }

    bool is_recording() const { return recorder_ != nullptr; }

    void after_pass(const Counter& counter) {
        if (recorder_) {
            end_recording(counter);
        }
    }

private:
    void replay_or_record(Counter& counter);
    void start_recording(const Counter& counter, bool reads_counter);
    void end_recording(const Counter& counter);
    bool keeps_counter(const Counter& counter);
    void replay(Counter& counter);
    bool is_watched() const;
    std::optional<List> read_inputs() const;
    void write_inputs(const std::vector<Array>& arrays);

    const ForRange& loop_;
    const Script& script_;
    Run& run_;
    Frame& frame_;

    std::uint64_t passes_ = 0;
    /// The first passes settle types and places. Later attempts grow ever rarer.
    std::uint64_t next_attempt_ = 3;
    std::int64_t launches_ = stats().launches;

    std::unique_ptr<Recorder> recorder_;
    std::unique_ptr<SymbolicCounter> symbolic_;
    std::size_t effects_ = 0;
    /// The loop's inputs but for the counter, and their values before the recorded pass.
    std::vector<const Symbol*> symbols_;
    List inputs_;

    std::unique_ptr<Tape> tape_;
    /// The counters for which it holds.
    CounterRange range_;
    /// The inputs that are arrays, and their values.
    std::vector<const Symbol*> carried_;
    std::vector<Array> arrays_;
};

}  // namespace pinion
