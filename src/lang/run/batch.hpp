#pragma once

#include <vector>

#include "lang/parse/syntax.hpp"

namespace pinion {

/// The deferred arrays that variables have been given and that no kernel has computed yet.
/// Collecting them is what lets consecutive statements share a kernel.
class Batch {
public:
    bool empty() const { return entries_.empty(); }

    /// Notes that a variable is about to get a new value, which may be a deferred array. One that
    /// memory may not be able to hold is computed now, while the variable still has its old value.
    void put(const Symbol* symbol, const Array* array);

    /// Notes that the variable's value is not needed any more.
    void drop(const Symbol* symbol);

    /// Readies the batch for a write to `target`. Gives the arrays that the write must compute,
    /// perhaps in its own kernel; they stay in the batch, in case it fails.
    std::vector<Array> before_write(const Array& target);

    /// Computes everything, and `extra` too if it is deferred. `reason` goes into a trace.
    void flush(std::string_view reason, const Array* extra = nullptr) {
        if (!empty() || (extra != nullptr && extra->is_deferred())) {
            compute(reason, extra);
        }
    }

private:
    struct Entry {
        const Symbol* symbol;
        Array array;
        /// The device memory that computing it takes.
        std::size_t bytes;
    };

    /// Whether a change to this storage's elements would change an array in the batch.
    bool depends_on(const Array& array) const;
    std::vector<Array> arrays() const;
    void compute(std::string_view reason, const Array* extra);
    bool is_tight(std::size_t bytes) const;

    std::vector<Entry> entries_;
};

}  // namespace pinion
