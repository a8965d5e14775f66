#pragma once

#include <string>
#include <vector>

#include "array/device/traversal.hpp"

namespace pinion {

struct Macro {
    std::string_view name;
    std::int64_t value;
};

/// What a launch needs. Its results are the same in work-groups of any size that allows these.
struct Demands {
    std::size_t items;
    /// The work-items that must be in one group.
    std::size_t team = 1;
    /// The local memory for each work-item.
    std::size_t shared_bytes = 0;
};

/// The hand-written kernel that calls a program's generated code, through a function `run_group`.
struct Skeleton {
    const KernelSource* source;
    std::string_view kernel;
    std::vector<Macro> macros;
    /// Its arguments after PARAMETERS, of type COUNT.
    Dims counts;
    Demands demands;
    /// Helpers that go before the generated code.
    const KernelSource* preamble = nullptr;
};

/// An argument that is known only when the kernel runs.
struct Binding {
    enum class Kind : std::uint8_t { input, output, constant };

    Kind kind;
    std::uint16_t argument;
    VertexId vertex;
    /// The bytes that move through a buffer, or the position of a constant in its vertex.
    std::int64_t value;
};

/// A generated kernel with its range and arguments, to run on any arrays of the right form.
class Launch {
public:
    /// Asks the device for the kernel.
    Launch(Device& device, Program program, const Traversal& traversal, Skeleton skeleton,
           const Range& range);

    const std::vector<Binding>& bindings() const { return bindings_; }
    void bind(const Binding& binding, const KernelArg& argument) {
        arguments_[binding.argument] = argument;
    }

    void run(Device& device) const { device.launch(*kernel_, range_, arguments_); }

    // These are for running it as a stage of another kernel.
    const std::vector<KernelArg>& arguments() const { return arguments_; }
    std::vector<std::string> argument_types() const;
    const Demands& demands() const { return skeleton_.demands; }
    /// Defines `run_group_sN`, for that number N.
    void write_stage(Defines& defines, std::size_t number) const;

private:
    void write_source(Defines& defines, std::string_view suffix) const;

    Program program_;
    Traversal traversal_;
    Skeleton skeleton_;
    Range range_;
    const Kernel* kernel_;
    std::vector<KernelArg> arguments_;
    std::vector<Binding> bindings_;
};

}  // namespace pinion
