#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "array/plan/plan.hpp"

namespace pinion {

/// The counter of the next pass, and how it goes on.
struct Stepper {
    std::int64_t value;
    std::int64_t step;
};

class FusedTape;

/// The plans of one pass of a loop. They turn some arrays, the state, into others of the same
/// forms.
class Tape {
public:
    /// The number of one of the tape's storages.
    using Register = std::size_t;

    struct Link {
        VertexId slot;
        Register holder;
    };

    struct Entry {
        Ref<Plan> plan;
        std::vector<Link> inputs;
        std::vector<Link> outputs;
    };

    struct Contents {
        Ref<Device> device;
        std::vector<Entry> entries;
        /// Those that are not state, an output or the counter keep what they had when recorded.
        std::vector<Ref<Storage>> registers;
        /// The register of each array of the state, before a pass and after it.
        std::vector<Register> before;
        std::vector<Register> after;
        std::optional<Register> counter;
    };

    /// It will run about that many passes.
    Tape(Contents contents, std::uint64_t passes);
    ~Tape();

    /// Runs from 1 to `most` passes, in some milliseconds at most, and moves `state` and `counter`
    /// on. After a failure, they are those of the last whole pass.
    void run(std::vector<Array>& state, Stepper& counter, std::uint64_t most);

private:
    bool is_fused();
    void run_plans(std::vector<Array>& state, std::int64_t counter);

    Contents contents_;
    std::size_t launches_ = 0;
    Plan::Slots slots_;
    bool may_fuse_ = false;
    std::unique_ptr<FusedTape> fused_;
};

/// Gives an array of the state its elements after some passes.
void replace_storage(Array& array, const Ref<Storage>& storage);

}  // namespace pinion
