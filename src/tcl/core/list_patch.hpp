#pragma once

// Changes a Tcl list in place, to agree with an array. The caller must know that nothing but a
// variable, the registry and the caller itself holds the list.

#include "array/indexing/index.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// A smaller array is converted in about the time that it takes to keep its list up to date.
inline constexpr std::int64_t least_kept_as_list = 32;

void replace_item(Tcl_Obj* list, std::size_t position, const Obj& item);

/// The elements of a part of an array, to be put in the nested lists that the array also is.
class ListPatch {
public:
    /// How many elements `part` selects; nothing if the array's list is better made anew.
    static std::optional<std::int64_t> size_if_small(const Array& array,
                                                     std::span<const Index> part);

    ListPatch(const Array& array, std::span<const Index> part);

    /// The positions of the list's items that `apply` changes, with repeats.
    std::vector<std::size_t> items() const;

    void apply(Tcl_Obj* list) const;

private:
    Layout layout_;
    /// In row-major order.
    std::vector<std::int64_t> positions_;
    Array elements_;
};

}  // namespace pinion::tcl
