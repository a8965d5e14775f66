#include "array/plan/tape.hpp"

#include <algorithm>

#include "array/plan/fused_tape.hpp"
#include "array/plan/recorder.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

// These take some milliseconds to queue.
constexpr std::size_t launches_in_stretch = 512;

// A kernel for whole passes costs a build, and some copies for each launch.
constexpr std::uint64_t least_launches_to_fuse = 64;

}  // namespace

Tape::Tape(Contents contents, std::uint64_t passes) : contents_(std::move(contents)) {
    for (const Entry& entry : contents_.entries) {
        launches_ += entry.plan->tasks().size();
    }
    may_fuse_ = launches_ > 0 && passes >= least_launches_to_fuse / launches_;
}

Tape::~Tape() = default;

// The kernel for whole passes gives the same bits, so it takes over whenever it is ready. It is the
// largest that Pinion makes, and the plans serve on a driver that cannot build it.
bool Tape::is_fused() {
    try {
        if (std::exchange(may_fuse_, false)) {
            fused_ = FusedTape::make(contents_);
        }
        return fused_ && fused_->is_ready();
    } catch (const Error&) {
        fused_.reset();
        return false;
    }
}

void Tape::run(std::vector<Array>& state, Stepper& counter, std::uint64_t most) {
    if (is_fused()) {
        fused_->run(state, counter, most);
        return;
    }
    const std::uint64_t passes = std::min<std::uint64_t>(
        most, std::max<std::size_t>(launches_in_stretch / std::max<std::size_t>(launches_, 1), 1));
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        run_plans(state, counter.value);
        counter.value += counter.step;
    }
}

void Tape::run_plans(std::vector<Array>& state, std::int64_t counter) {
    std::vector<Ref<Storage>>& registers = contents_.registers;
    for (std::size_t i = 0; i < state.size(); ++i) {
        registers[contents_.before[i]] = Ref<Storage>(&state[i].storage());
    }
    if (contents_.counter) {
        registers[*contents_.counter] = Ref<Storage>(&Array(counter).storage());
    }
    for (const Entry& entry : contents_.entries) {
        slots_.assign(entry.plan->slot_count(), {});
        for (const Link& input : entry.inputs) {
            slots_[input.slot] = registers[input.holder];
        }
        Recorder::run(entry.plan, *contents_.device, slots_, Plan::Memory::fresh);
        for (const Link& output : entry.outputs) {
            registers[output.holder] = std::move(slots_[output.slot]);
        }
    }
    for (std::size_t i = 0; i < state.size(); ++i) {
        replace_storage(state[i], registers[contents_.after[i]]);
    }
}

void replace_storage(Array& array, const Ref<Storage>& storage) {
    if (storage.get() != &array.storage()) {
        storage->continue_walk(array.storage());
        array = {storage, array.layout(), array.mark()};
    }
}

}  // namespace pinion
