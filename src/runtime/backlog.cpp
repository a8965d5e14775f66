#include "runtime/backlog.hpp"

#include "base/scope_exit.hpp"

namespace pinion {

HeldArguments::HeldArguments(std::span<const KernelArg> arguments) {
    held_.reserve(arguments.size());
    for (const KernelArg& argument : arguments) {
        Held& held = held_.emplace_back(Held{argument});
        if (argument.is_borrowed()) {
            held.value.assign(static_cast<const char*>(argument.value()), argument.size());
        }
    }
}

std::vector<KernelArg> HeldArguments::all() const {
    std::vector<KernelArg> arguments;
    arguments.reserve(held_.size());
    for (const Held& held : held_) {
        arguments.push_back(held.argument.is_borrowed()
                                ? held.argument.borrowing_from(held.value.data())
                                : held.argument);
    }
    return arguments;
}

// NVIDIA's driver finds memory for a buffer at its first use. Copying a byte out of it is one, so a
// shortage shows while the statement that is to blame can still fail.
bool Backlog::reserve(std::span<const KernelArg> arguments) {
    if (!scratch_) {
        scratch_ = Handle(clCreateBuffer(context_, CL_MEM_READ_WRITE, 1, nullptr, nullptr));
    }
    for (const KernelArg& argument : arguments) {
        cl_mem buffer = argument.buffer();
        if (buffer == nullptr || buffers_.contains(buffer)) {
            continue;
        }
        if (!scratch_ || clEnqueueCopyBuffer(queue_, buffer, scratch_.get(), 0, 0, 1, 0, nullptr,
                                             nullptr) != CL_SUCCESS) {
            return false;
        }
        buffers_.emplace(buffer, Handle<cl_mem>::share(buffer));
    }
    return true;
}

void Backlog::add(Command command) {
    weight_ += commands_.emplace_back(std::move(command)).weight;
}

void Backlog::send(bool waits) {
    // A command that finds the driver short of memory waits for the device, which calls this again.
    if ((commands_.empty() && buffers_.empty()) || is_sending_) {
        return;
    }
    check_not_forked();
    is_sending_ = true;
    const ScopeExit done([&] { is_sending_ = false; });
    for (; !commands_.empty(); commands_.pop_front()) {
        const Command& command = commands_.front();
        if (!waits && command.kernel != nullptr && compiler_.is_building(*command.kernel)) {
            return;
        }
        try {
            if (command.kernel != nullptr) {
                compiler_.complete(*command.kernel);
            }
            command.send();
        } catch (const Error& error) {
            throw error.within("earlier work has yet to run");
        }
        weight_ -= command.weight;
    }
    buffers_.clear();
}

}  // namespace pinion
