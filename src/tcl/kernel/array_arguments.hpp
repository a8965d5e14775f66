#pragma once

// Pinion's arrays as the memory behind a kernel's pointers.

#include <deque>

#include "tcl/core/array_value.hpp"
#include "tcl/core/variable_update.hpp"
#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {

/// The array's elements as `type`, dense on the device. They are converted if need be, and a value
/// that an integer type cannot hold is an error. The result is never empty.
Array readable_elements(const Array& array, const ElementType& type, Device& device);

/// The arrays in the variables that one launch changes.
///
/// One variable's traces may copy or convert the value of another. So all of them are read before
/// `open`, and no script runs from then until `commit` has made all the new values.
class WrittenArrays {
public:
    explicit WrittenArrays(Tcl_Interp* interp) : interp_(interp) {}

    /// Reads the variable. `what` names the parameter.
    void add(Tcl_Obj* name, ElementType type, std::string what);

    /// Takes the arrays, which must have their types already.
    void open();

    bool empty() const { return entries_.empty(); }

    /// How many elements of its declared type an array has.
    std::size_t length(std::size_t index) const { return entries_[index].length; }

    /// Memory that is the variable's alone, copied if the array was shared or strided.
    cl_mem buffer(std::size_t index, Device& device);

    /// Sets the variables, after the launch. If a trace fails, it still sets the rest.
    void commit();

private:
    struct Entry {
        Tcl_Obj* name = nullptr;
        ElementType type;
        std::string what;
        /// The old value until `open`, and the new one in `commit`.
        Obj value;
        std::optional<VariableUpdate> update;
        std::size_t length = 0;
        bool has_triples = false;
        /// What the kernel gets in place of an array that is empty or holds 3-vectors.
        std::optional<Array> stand_in;
    };

    void open(Entry& entry);
    void set_variables();

    Tcl_Interp* interp_;
    std::deque<Entry> entries_;
};

}  // namespace pinion::tcl::opencl
