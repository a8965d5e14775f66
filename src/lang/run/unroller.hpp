#pragma once

#include "lang/run/replay.hpp"

namespace pinion {

/// Lets a few passes of a long loop share a kernel, where each does a little elementwise work on
/// large arrays that the next one reads. The elements then stay in registers between those passes.
class Unroller {
public:
    Unroller(const ForRange& loop, Run& run, Frame& frame)
        : loop_(loop), run_(run), frame_(frame) {}

    bool is_active() const { return passes_in_kernel_ > 1; }

    /// Whether the pass that is about to start should leave its work in the batch.
    bool holds_back(const Counter& counter) {
        return (++passes_ == examined_pass || is_active()) && decide(counter);
    }

    void after_pass() {
        if (std::exchange(is_examining_, false)) {
            examine();
        }
    }

private:
    /// The first may differ from the rest in types and places.
    static constexpr std::uint64_t examined_pass = 2;

    bool decide(const Counter& counter);
    void examine();

    const ForRange& loop_;
    Run& run_;
    Frame& frame_;

    std::uint64_t passes_ = 0;
    bool is_examining_ = false;
    std::int64_t commands_ = stats().commands;
    std::size_t passes_in_kernel_ = 1;
    /// The passes that have yet to join those in the batch.
    std::size_t awaited_ = 0;
};

}  // namespace pinion
