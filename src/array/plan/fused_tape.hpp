#pragma once

#include <map>

#include "array/device/passes.hpp"
#include "array/plan/tape.hpp"

namespace pinion {

/// A tape as one kernel, which runs many passes in each launch. Every result has a buffer of its
/// own, and between passes those of the state change places.
class FusedTape {
public:
    /// Null where that cannot be done, or gains nothing. `tape` must outlive the result.
    static std::unique_ptr<FusedTape> make(const Tape::Contents& tape);

    explicit FusedTape(const Tape::Contents& tape) : tape_(tape) {}

    bool is_ready() const { return kernel_->is_built(*tape_.device); }

    /// As `Tape::run`.
    void run(std::vector<Array>& state, Stepper& counter, std::uint64_t most);

private:
    struct Buffer {
        /// The register that has its elements before the first pass, unless it is a result.
        std::optional<Tape::Register> source;
        DType type = DType::boolean;
        std::int64_t count = 0;
    };

    bool add_stages(const Tape::Entry& entry);
    Stage::Operand operand_for(const Binding& binding, Tape::Register holder);
    std::size_t buffer_of(Tape::Register holder);
    bool find_rotation();
    Storage& storage_in(Tape::Register holder, const std::vector<Array>& state) const;

    const Tape::Contents& tape_;
    std::vector<Stage> stages_;
    std::vector<Buffer> buffers_;
    std::map<Tape::Register, std::size_t> buffer_numbers_;
    /// Between passes, buffer `i` becomes what buffer `next_[i]` was.
    std::vector<std::size_t> next_;
    std::optional<PassKernel> kernel_;
    bool has_launched_ = false;
};

}  // namespace pinion
