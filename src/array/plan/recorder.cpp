#include "array/plan/recorder.hpp"

#include <algorithm>
#include <unordered_map>

#include "array/plan/roles.hpp"
#include "runtime/current_device.hpp"

namespace pinion {
namespace {

// A recorder holds all that its plans read and give.
constexpr std::size_t most_recorded_plans = 256;
constexpr std::size_t most_recorded_bytes = std::size_t{1} << 27;

thread_local Recorder* newest_recorder = nullptr;

// Elements that the host has could have been read with no command to show for it.
bool is_on_device_alone(const Array& array) {
    return array.storage().device() != nullptr && !array.storage().is_on_host();
}

bool can_follow(const Array& before, const Array& after) {
    const bool has_same_form = before.type() == after.type() && before.mark() == after.mark() &&
                               before.storage().count() == after.storage().count() &&
                               before.layout().same_as(after.layout()) &&
                               before.strides() == after.strides();
    return has_same_form && !after.is_deferred() &&
           (&before.storage() == &after.storage() ||
            (is_on_device_alone(before) && is_on_device_alone(after)));
}

// Whether the same pairs of arrays share their storage.
bool share_alike(std::span<const Array> before, std::span<const Array> after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if ((&before[i].storage() == &before[j].storage()) !=
                (&after[i].storage() == &after[j].storage())) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

Recorder::Recorder() : outer_(std::exchange(newest_recorder, this)), commands_(stats().commands) {}

Recorder::~Recorder() {
    newest_recorder = outer_;
}

void Recorder::run(const Ref<Plan>& plan, Device& device, Plan::Slots& slots, Plan::Memory memory) {
    if (newest_recorder == nullptr) {
        plan->run(device, slots, memory);
        return;
    }
    Plan::Slots recorded = plan->is_repeatable() ? slots : Plan::Slots();
    const std::int64_t commands_before = stats().commands;
    plan->run(device, slots, memory);
    for (std::size_t i = 0; !recorded.empty() && i < plan->outputs().size(); ++i) {
        recorded[plan->outputs()[i]] = slots[plan->outputs()[i]];
    }
    for (Recorder* recorder = newest_recorder; recorder != nullptr; recorder = recorder->outer_) {
        recorder->commands_ += stats().commands - commands_before;
        recorder->note(plan, device, recorded);
    }
}

void Recorder::note(const Ref<Plan>& plan, Device& device, const Plan::Slots& slots) {
    is_spoilt_ = is_spoilt_ || slots.empty() || runs_.size() == most_recorded_plans ||
                 bytes_ > most_recorded_bytes || commands_ != stats().commands;
    if (is_spoilt_) {
        runs_.clear();
        return;
    }
    device_ = Ref<Device>(&device);
    Recorded& recorded = runs_.emplace_back(Recorded{plan, Plan::Slots(slots.size())});
    for (const VertexId input : plan->inputs()) {
        recorded.slots[input] = slots[input];
    }
    for (const VertexId output : plan->outputs()) {
        recorded.slots[output] = slots[output];
        bytes_ += slots[output]->bytes();
    }
}

std::optional<Tape::Contents> Recorder::contents(std::span<const Array> before,
                                                 std::span<const Array> after,
                                                 Storage* counter) const {
    if (is_spoilt_ || runs_.empty() || commands_ != stats().commands ||
        !std::ranges::equal(before, after, can_follow) || !share_alike(before, after)) {
        return std::nullopt;
    }
    Tape::Contents tape{device_};
    std::unordered_map<const Storage*, Tape::Register> holders;
    const auto holder_of = [&](Storage& storage, bool is_fixed) {
        const auto [found, is_new] = holders.try_emplace(&storage, holders.size());
        if (is_new) {
            tape.registers.emplace_back(is_fixed ? &storage : nullptr);
        }
        return found->second;
    };
    if (counter != nullptr) {
        tape.counter = holder_of(*counter, false);
    }
    for (std::size_t i = 0; i < before.size(); ++i) {
        Storage& storage = before[i].storage();
        tape.before.push_back(holder_of(storage, &storage == &after[i].storage()));
    }
    for (const Recorded& run : runs_) {
        Tape::Entry& entry = tape.entries.emplace_back(Tape::Entry{run.plan});
        for (const VertexId slot : run.plan->inputs()) {
            entry.inputs.push_back({slot, holder_of(*run.slots[slot], true)});
        }
        for (const VertexId slot : run.plan->outputs()) {
            entry.outputs.push_back({slot, holder_of(*run.slots[slot], false)});
        }
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
        tape.after.push_back(holder_of(after[i].storage(), true));
        if (tape.after[i] != tape.before[i] && tape.registers[tape.after[i]]) {
            return std::nullopt;
        }
    }
    return tape;
}

bool suit_recording(std::span<const Array> arrays) {
    const Device* device = find_current_device();
    const auto suits = [&](const Array& array) {
        return !array.is_deferred() && is_modest(*device, array.storage().count());
    };
    return device != nullptr && std::all_of(arrays.begin(), arrays.end(), suits);
}

}  // namespace pinion
