#pragma once

// The array that a list is, kept up to date while Tcl changes the list in place.
//
// A mirror holds the list's items, so that they cannot change, but not the list, which Tcl would
// then copy. An item that is at its old address need not be read again.

#include <vector>

#include "tcl/core/list_patch.hpp"
#include "tcl/core/registry.hpp"
#include "tcl/core/variable_watch.hpp"

namespace pinion::tcl {

class ListMirror final : public Counted {
public:
    /// `array` is what reading the list gave. Null if the items must be read together.
    static Ref<ListMirror> of(Tcl_Obj* list, const Array& array);

    const Ref<HeldArray>& held() const { return held_; }

    /// Reads the items that have changed: the new ones, and at most `replacements` others if that
    /// is known. After false, as when the array's type would change, the mirror is of no use.
    bool refresh(Tcl_Obj* list, std::optional<std::size_t> replacements);

    /// Whether the list starts with the same item, as a copy that Tcl has changed mostly does.
    bool resembles(Words items) const { return !items_.empty() && items_[0].get() == items[0]; }

    /// Whether looking for changes in vain has cost as much as a new reading of the list would.
    bool is_idle() const { return vain_looks_ > items_.size(); }

    /// After a write to the array, gives the list its elements and its text.
    void write_back(Tcl_Obj* list, const ListPatch& patch);

    /// The variable that held the list when a script last named it; or null.
    Ref<VariableWatch> watch;

private:
    struct Changes {
        std::vector<std::size_t> positions;
        std::size_t compared = 0;
    };

    void compare(Words items, std::size_t start, std::size_t end, Changes& changes) const;
    std::optional<Changes> find_few(Words items, std::size_t count) const;
    bool differs_at(Words items, std::size_t position) const;
    void resize(std::size_t length, bool overwrites);
    std::optional<Array> row_of(Tcl_Obj* item) const;
    bool take_number(std::size_t position, Tcl_Obj* item);
    bool take(std::size_t position, Tcl_Obj* item);
    void note_type(std::size_t position, bool sets_type);
    void respell(Tcl_Obj* list, std::size_t position);

    Ref<HeldArray> held_;
    std::vector<Obj> items_;

    /// The items that would give the array its type without the others, and their number.
    std::vector<bool> sets_type_;
    std::size_t type_setters_ = 0;

    /// The items that Tcl made, whose text may not be the array's, as with 1 for 1.0: all from
    /// `first_unspelt_` on, and those in `unspelt_`.
    std::size_t first_unspelt_ = 0;
    std::vector<std::size_t> unspelt_;

    std::size_t last_change_ = 0;
    std::size_t vain_looks_ = 0;
};

}  // namespace pinion::tcl
