#pragma once

#include <deque>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/compiler.hpp"

namespace pinion {

/// Copies of a launch's arguments.
class HeldArguments {
public:
    explicit HeldArguments(std::span<const KernelArg> arguments);

    /// They last as long as this object does.
    std::vector<KernelArg> all() const;

private:
    struct Held {
        KernelArg argument;
        std::string value;
    };

    std::vector<Held> held_;
};

/// The commands that a device has yet to give its driver, because the first one's kernel is still
/// building. Meanwhile the script goes on, and starts the builds of its later kernels.
class Backlog {
public:
    struct Command {
        /// Null unless it is a launch.
        const Kernel* kernel;
        std::size_t weight;
        std::function<void()> send;
    };

    Backlog(Compiler& compiler, cl_context context, cl_command_queue queue)
        : compiler_(compiler), context_(context), queue_(queue) {}

    bool empty() const { return commands_.empty(); }
    std::size_t weight() const { return weight_; }

    /// Keeps the buffers among a command's arguments until the backlog is empty again. Gives false
    /// if the driver has no memory for one, and then the command must not be added.
    bool reserve(std::span<const KernelArg> arguments);
    void add(Command command);

    /// These two send commands in order: up to the first that must wait, or all of them. One that
    /// fails stays first, since the script has taken it as done and the others may read its result.
    void send_ready() { send(false); }
    void send_all() { send(true); }

private:
    void send(bool waits);

    Compiler& compiler_;
    cl_context context_;
    cl_command_queue queue_;
    std::deque<Command> commands_;
    std::unordered_map<cl_mem, Handle<cl_mem>> buffers_;
    Handle<cl_mem> scratch_;
    std::size_t weight_ = 0;
    bool is_sending_ = false;
};

}  // namespace pinion
