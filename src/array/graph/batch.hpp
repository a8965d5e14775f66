#pragma once

#include <string_view>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// The deferred arrays that variables have been given and that no kernel has computed yet.
/// Collecting them is what lets consecutive statements share a kernel.
class Batch {
public:
    /// Tells one variable from another.
    using Owner = const void*;

    Batch();
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// The thread's newest batch, or null.
    static Batch* active();

    bool empty() const { return entries_.empty(); }

    /// Notes that a variable is about to get a new value, which may be a deferred array. One that
    /// memory may not be able to hold is computed now, while the variable still has its old value.
    void put(Owner owner, const Array* array);

    /// Notes that the variable's value is not needed any more.
    void drop(Owner owner);

    /// The variable's array, if that is still deferred; else null.
    const Array* find(Owner owner) const;

    /// How many nodes its arrays take to compute, if all are elementwise work of one size on what a
    /// device has; else 0.
    std::size_t elementwise_nodes() const;

    /// Empties the batch, and gives what it held.
    std::vector<Array> take();

    /// Computes everything, and `extra` too if it is deferred. `reason` goes into a trace.
    void flush(std::string_view reason, const Array* extra = nullptr);

    /// The same, but a little arithmetic on pending numbers is left to whatever reads them.
    void hand_over(std::string_view reason, const Array* extra = nullptr);

    /// Flushes if anything in the batch holds the storage of `array`, which is about to be written.
    void flush_readers_of(const Array& array);

private:
    struct Entry {
        Owner owner;
        Array array;
        /// The device memory that computing it takes.
        std::size_t bytes;
    };

    std::vector<Array> arrays() const;
    bool is_tight(std::size_t bytes) const;

    Batch* outer_;
    std::vector<Entry> entries_;
};

/// When the device's memory is filling up, computes a deferred array now if nothing else holds some
/// larger one that it reads. So the terms of `sum(rand(n)) + sum(rand(n))` take turns in memory.
void free_operands_of(const Array& result);

}  // namespace pinion
