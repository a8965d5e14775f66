#pragma once

// Pinion's arrays as the memory behind a kernel's pointers.

#include <deque>

#include "tcl/core/array_value.hpp"
#include "tcl/opencl/element_type.hpp"

namespace pinion::tcl::opencl {

/// The array's elements as `type`, dense on the device. They are converted if need be, and a value
/// that an integer type cannot hold is an error. The result is never empty.
Array readable_elements(const Array& array, const ElementType& type, Device& device);

/// The arrays in the variables that one launch changes.
class WrittenArrays {
public:
    explicit WrittenArrays(Tcl_Interp* interp) : interp_(interp) {}

    /// Reads the variable, whose array must have the type already. `what` names the parameter.
    void add(Tcl_Obj* name, const ElementType& type, std::string_view what);

    bool empty() const { return entries_.empty(); }

    /// How many elements of its declared type an array has.
    std::size_t length(std::size_t index) const { return entries_[index].length; }

    /// Memory that is the variable's alone, copied if the array was shared or strided.
    cl_mem buffer(std::size_t index, Device& device);

    /// Sets the variables, after the launch.
    void commit();

private:
    struct Entry {
        Entry(Tcl_Interp* interp, Tcl_Obj* its_name) : name(its_name), update(interp, its_name) {}

        Tcl_Obj* name;
        VariableUpdate update;
        std::size_t length = 0;
        bool has_triples = false;
        /// What the kernel gets in place of an array that is empty or holds 3-vectors.
        std::optional<Array> stand_in;
    };

    Tcl_Interp* interp_;
    std::deque<Entry> entries_;
};

}  // namespace pinion::tcl::opencl
