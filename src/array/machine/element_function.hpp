#pragma once

// A function of single values, applied to each element of arrays.

#include "array/machine/parallel.hpp"

namespace pinion::routine {

/// A function that cannot fail and needs no memory, as it is for some values of its invariants. A
/// graph may have it for a node, and a kernel for a step. The thread keeps one for each source
/// text, so its address stands for it.
class FusedFunction {
public:
    FusedFunction(Routine routine, Facts facts);

    /// Its operands are the invariants that it reads, and then the elements.
    const std::vector<Register>& parameters() const { return parameters_; }
    /// Its outputs are the results.
    const Routine& routine() const { return routine_; }
    bool has_loops() const { return has_loops_; }

    /// As `write_code` does.
    void write(Defines& defines, std::string_view name) const;

    /// The operands have one shape.
    Array compute_on_host(std::span<const Array> operands, std::size_t result) const;

private:
    Routine routine_;
    Facts facts_;
    std::vector<Register> parameters_;
    bool has_loops_;
};

class ElementFunction {
public:
    /// The routine's inputs are the elements, and its outputs are the results. If it has a counter,
    /// that is one more input, which gets the position of the element.
    explicit ElementFunction(Routine routine);

    const Routine& routine() const { return single_.routine(); }
    Bindings start() const { return single_.start(); }

    /// The operands have the types of the inputs, and either `shape` or one element. The results
    /// may be deferred. Throws `PassFailure`.
    std::vector<Array> apply(Bindings bindings, std::span<const Array> operands, const Shape& shape,
                             const std::function<void()>& interrupt);

private:
    const FusedFunction* fused_for(const Registers& registers, const Shape& shape);

    Executable single_;
    const FusedFunction* fused_ = nullptr;
    /// The same with the loads and stores around it, once that is needed.
    std::optional<Executable> whole_;
};

}  // namespace pinion::routine
