#include "array/plan/fused_tape.hpp"

#include <algorithm>
#include <numeric>

#include "array/device/handwritten.hpp"

namespace pinion {

std::unique_ptr<FusedTape> FusedTape::make(const Tape::Contents& tape) {
    // A trace is of one command at a time. PoCL miscompiles barriers under such control flow.
    Device& device = *tape.device;
    if (device.is_cpu() || is_pocl(device) || Trace::active() != nullptr) {
        return nullptr;
    }
    auto fused = std::make_unique<FusedTape>(tape);
    const auto add = [&](const Tape::Entry& entry) { return fused->add_stages(entry); };
    if (!std::all_of(tape.entries.begin(), tape.entries.end(), add) || !fused->find_rotation()) {
        return nullptr;
    }
    fused->kernel_ = PassKernel::make(device, fused->stages_, fused->next_);
    return fused->kernel_ ? std::move(fused) : nullptr;
}

bool FusedTape::add_stages(const Tape::Entry& entry) {
    std::map<VertexId, Tape::Register> inputs;
    for (const Tape::Link& link : entry.inputs) {
        inputs[link.slot] = link.holder;
    }
    std::map<VertexId, std::size_t> results;
    for (const Plan::Task& task : entry.plan->tasks()) {
        for (const Plan::Output& output : task.outputs) {
            // Such a result starts as a copy, which is a command of its own.
            if (output.base != no_vertex) {
                return false;
            }
            results[output.vertex] = buffers_.size();
            buffers_.push_back({std::nullopt, output.type, output.count});
        }
        Stage& stage = stages_.emplace_back(Stage{&task.launch});
        for (const Binding& binding : task.launch.bindings()) {
            const auto result = results.find(binding.vertex);
            stage.operands.push_back(result != results.end()
                                         ? result->second
                                         : operand_for(binding, inputs.at(binding.vertex)));
        }
    }
    for (const Tape::Link& link : entry.outputs) {
        buffer_numbers_[link.holder] = results.at(link.slot);
    }
    return true;
}

Stage::Operand FusedTape::operand_for(const Binding& binding, Tape::Register holder) {
    if (binding.kind != Binding::Kind::constant) {
        return buffer_of(holder);
    }
    if (holder == tape_.counter) {
        return Stage::Counter{};
    }
    const Scalar value = tape_.registers[holder]->read(binding.value);
    return std::string(reinterpret_cast<const char*>(value.data()), size_of(value.type()));
}

std::size_t FusedTape::buffer_of(Tape::Register holder) {
    const auto [found, is_new] = buffer_numbers_.try_emplace(holder, buffers_.size());
    if (is_new) {
        buffers_.push_back({holder});
    }
    return found->second;
}

// An array of the state takes the buffer of its next value. The result that gives up its buffer so
// takes the one that is left over, at the other end of the chain of such moves.
bool FusedTape::find_rotation() {
    std::map<std::size_t, std::size_t> takers;
    for (std::size_t i = 0; i < tape_.before.size(); ++i) {
        if (tape_.before[i] != tape_.after[i]) {
            const std::size_t taker = buffer_of(tape_.before[i]);
            takers[buffer_of(tape_.after[i])] = taker;
        }
    }
    next_.resize(buffers_.size());
    std::iota(next_.begin(), next_.end(), 0);
    for (const auto& [given, taker] : takers) {
        next_[taker] = given;
        if (!buffers_[given].source) {
            std::size_t spare = taker;
            while (takers.contains(spare)) {
                spare = takers.at(spare);
            }
            next_[given] = spare;
        }
    }
    return !tape_.counter || !buffer_numbers_.contains(*tape_.counter);
}

void FusedTape::run(std::vector<Array>& state, Stepper& counter, std::uint64_t most) {
    Device& device = *tape_.device;
    // Queued launches could not be interrupted.
    if (std::exchange(has_launched_, true)) {
        device.finish();
    }
    std::vector<Ref<Storage>> storages;
    std::vector<cl_mem> memory;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
        const Buffer& buffer = buffers_[i];
        Storage* source = buffer.source ? &storage_in(*buffer.source, state) : nullptr;
        if (source != nullptr && next_[i] == i) {
            storages.emplace_back(source);
            memory.push_back(source->buffer(device, Access::read));
            continue;
        }
        // The state is overwritten, so the kernel gets a copy.
        storages.push_back(source != nullptr ? make_ref<Storage>(source->type(), source->count())
                                             : make_ref<Storage>(buffer.type, buffer.count));
        memory.push_back(storages.back()->buffer(device, Access::replace));
        if (source != nullptr) {
            device.copy(source->buffer(device, Access::read), 0, memory.back(), 0, source->bytes());
        }
    }
    const auto passes =
        static_cast<std::size_t>(std::min<std::uint64_t>(most, kernel_->most_passes()));
    kernel_->run(device, memory, passes, counter.value, counter.step);

    counter.value += static_cast<std::int64_t>(passes) * counter.step;
    for (std::size_t i = 0; i < state.size(); ++i) {
        if (tape_.before[i] != tape_.after[i]) {
            std::size_t buffer = buffer_numbers_.at(tape_.before[i]);
            for (std::size_t pass = 0; pass < passes; ++pass) {
                buffer = next_[buffer];
            }
            replace_storage(state[i], storages[buffer]);
        }
    }
}

Storage& FusedTape::storage_in(Tape::Register holder, const std::vector<Array>& state) const {
    const auto found = std::ranges::find(tape_.before, holder);
    return found != tape_.before.end()
               ? state[static_cast<std::size_t>(found - tape_.before.begin())].storage()
               : *tape_.registers[holder];
}

}  // namespace pinion
