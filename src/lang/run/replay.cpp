#include "lang/run/replay.hpp"

#include <algorithm>

#include "array/plan/walk.hpp"
#include "base/error.hpp"
#include "runtime/settings.hpp"
#include "scale/tracker.hpp"

namespace pinion {
namespace {

// Recording costs about as much as walking a pass or two.
constexpr std::uint64_t least_replayed_passes = 4;

// A pass with a symbolic counter needs kernels of its own.
constexpr std::uint64_t least_symbolic_passes = 64;

// For values that are not arrays.
bool is_same_value(const Value& a, const Value& b) {
    const auto* first = a.get_if<Scalar>();
    const auto* second = b.get_if<Scalar>();
    if (first != nullptr && second != nullptr) {
        return first->is_same(*second);
    }
    if (const auto* matrix = a.get_if<SparseMatrix>()) {
        return b.get_if<SparseMatrix>() != nullptr && matrix->is(*b.get_if<SparseMatrix>());
    }
    const auto* one = a.get_if<Foreign>();
    const auto* other = b.get_if<Foreign>();
    return one != nullptr && other != nullptr && one->object() == other->object();
}

std::vector<Array> arrays_among(const List& values) {
    std::vector<Array> arrays;
    for (const Value& value : values) {
        if (const Array* array = value.find_array()) {
            arrays.push_back(*array);
        }
    }
    return arrays;
}

}  // namespace

std::uint64_t Counter::passes_after() const {
    if (has_ended()) {
        return 0;
    }
    const auto from = static_cast<std::uint64_t>(value);
    const auto to = static_cast<std::uint64_t>(last);
    const auto stride = static_cast<std::uint64_t>(step);
    return step > 0 ? (to - from) / stride : (from - to) / (0 - stride);
}

void Replay::replay_or_record(Counter& counter) {
    if (tape_) {
        replay(counter);
        tape_.reset();
        arrays_.clear();
        return;
    }
    next_attempt_ = 2 * passes_;
    const bool has_launched = launches_ != stats().launches;
    launches_ = stats().launches;
    const bool reads_counter =
        std::ranges::find(*loop_.inputs, loop_.counter.symbol) != loop_.inputs->end();
    const bool is_long =
        counter.passes_after() > (reads_counter ? least_symbolic_passes : least_replayed_passes);
    if (has_launched && is_long && !is_walking() && is_enabled(Mechanism::replay) &&
        scale::Tracker::current() == nullptr && !is_watched()) {
        start_recording(counter, reads_counter);
    }
}

bool Replay::is_watched() const {
    const auto is_traced = [&](const std::unique_ptr<Symbol>& symbol) {
        return run_.environment.is_traced(symbol->name);
    };
    return !frame_.has_slots() &&
           std::any_of(script_.symbols.begin(), script_.symbols.end(), is_traced);
}

std::optional<List> Replay::read_inputs() const {
    List values;
    for (const Symbol* symbol : symbols_) {
        const std::optional<Value> value = frame_.find(*symbol);
        if (!value) {
            return std::nullopt;
        }
        values.push_back(*value);
    }
    return values;
}

void Replay::start_recording(const Counter& counter, bool reads_counter) {
    symbols_ = *loop_.inputs;
    std::erase(symbols_, loop_.counter.symbol);
    std::optional<List> inputs = read_inputs();
    if (!inputs || !suit_recording(arrays_among(*inputs))) {
        return;
    }
    inputs_ = std::move(*inputs);
    effects_ = run_.effects;
    recorder_ = std::make_unique<Recorder>();
    if (reads_counter) {
        symbolic_ = std::make_unique<SymbolicCounter>(counter.value, run_.symbolic_counter);
        frame_.write_deferred(*loop_.counter.symbol, symbolic_->number());
    }
}

// Whether the pass has left the counter alone, and has not depended on its value.
bool Replay::keeps_counter(const Counter& counter) {
    const std::optional<Value> value = frame_.find(*loop_.counter.symbol);
    if (!symbolic_) {
        return value && is_same_value(*value, counter.value);
    }
    const Array* number = value ? value->get_if<Array>() : nullptr;
    return number != nullptr && symbolic_->is_unread(*number);
}

void Replay::end_recording(const Counter& counter) {
    const std::unique_ptr<Recorder> recorder = std::move(recorder_);
    const List before = std::exchange(inputs_, {});
    const bool is_repeatable = keeps_counter(counter) && run_.effects == effects_;
    const std::unique_ptr<SymbolicCounter> symbolic = std::move(symbolic_);
    if (!is_repeatable) {
        return;
    }
    const std::optional<List> after = read_inputs();
    if (!after) {
        return;
    }
    carried_.clear();
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].find_array() != nullptr && (*after)[i].find_array() != nullptr) {
            carried_.push_back(symbols_[i]);
        } else if (!is_same_value(before[i], (*after)[i])) {
            return;
        }
    }
    std::optional<Tape::Contents> contents = recorder->contents(
        arrays_among(before), arrays_among(*after), symbolic ? &symbolic->input() : nullptr);
    if (contents) {
        tape_ = std::make_unique<Tape>(std::move(*contents), counter.passes_after());
        range_ = symbolic ? symbolic->range() : CounterRange{};
        arrays_ = arrays_among(*after);
    }
}

void Replay::replay(Counter& counter) {
    while (run_.effects == effects_) {
        // The last pass is walked, and so is any in which a subscript may be out of range.
        const std::int64_t end = counter.step > 0 ? std::min(counter.last, range_.greatest)
                                                  : std::max(counter.last, range_.least);
        const std::uint64_t passes = Counter{counter, end}.passes_after();
        if (passes == 0) {
            return;
        }
        std::vector<Array> arrays = arrays_;
        bool has_failed = false;
        try {
            tape_->run(arrays, counter, passes);
        } catch (const Error&) {
            // Walking the pass gives the error its line.
            has_failed = true;
        }
        write_inputs(arrays);
        frame_.write({loop_.counter.symbol}, counter.value - counter.step);
        if (has_failed) {
            return;
        }
        run_.check_interrupt();
    }
}

void Replay::write_inputs(const std::vector<Array>& arrays) {
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        if (&arrays[i].storage() != &arrays_[i].storage()) {
            frame_.write({carried_[i]}, arrays[i]);
        }
    }
    arrays_ = arrays;
}

}  // namespace pinion
