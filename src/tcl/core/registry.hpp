#pragma once

// Remembers which array a Tcl value is, after Tcl has used the value as something else.
//
// A command such as `llength` replaces a value's internal form, and only its text is sure to
// survive. Where the text would lose something, the registry holds a reference to the value from
// its creation, so that it can be found again by its address. That reference also makes the value
// shared, so Tcl never changes it in place. An entry goes once the registry is its last holder.

#include "array/sparse/matrix.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Counts a value as a number that waits on a device for Tcl to read it. Each holds a buffer there,
/// so a loop that collects them gets only so many.
class PendingNumber {
public:
    PendingNumber() { ++living; }
    PendingNumber(const PendingNumber&) = delete;
    PendingNumber& operator=(const PendingNumber&) = delete;
    ~PendingNumber() { --living; }

    static bool has_room() { return living < 1024; }

private:
    static inline thread_local std::size_t living = 0;
};

/// An array that a Tcl value and its entry share.
struct HeldArray final : Counted {
    explicit HeldArray(Array value) : array(std::move(value)) {}
    explicit HeldArray(const SparseMatrix& matrix) : array(matrix.values()), sparse(matrix) {}

    Array array;
    /// Set if the value is a sparse matrix. Then `array` has its entries, and only tells its size.
    std::optional<SparseMatrix> sparse;
    /// Whether the value was made as a list, and this is only what reading it gave.
    bool is_list = false;
    /// The elements that writes have also had to put in the value's list.
    std::int64_t patched_elements = 0;
    std::optional<PendingNumber> pending;
};

/// From now on, pools that need memory have this thread's dead entries and mirrors dropped.
void open_registry();

void register_array(Tcl_Obj* object, const Ref<HeldArray>& held);

/// Null if the value has no entry.
HeldArray* find_registered(Tcl_Obj* object);

/// Drops every entry of which the registry is the last holder.
void sweep_registry();

/// Drops all the entries of this thread, which is about to end.
void close_registry();

}  // namespace pinion::tcl
