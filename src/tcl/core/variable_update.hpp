#pragma once

// Changing the array in a variable.

#include <vector>

#include "tcl/core/list_mirror.hpp"

namespace pinion::tcl {

bool is_constant(Tcl_Interp* interp, Tcl_Obj* name);

/// A variable's value, after its read traces have run.
Obj read_variable(Tcl_Interp* interp, Tcl_Obj* name);

/// Changes the array in a variable, in place when the variable is its only holder.
///
/// Change `array()` and then call `commit`, which sets the variable and fires its write traces.
/// Run no script in between. Changing the elements needs `make_writable` or `assign` first.
///
/// A `part` promises that only the elements which it selects will change. A value that Tcl is using
/// as a list then stays one, so that Tcl need not make the list again.
class VariableUpdate {
public:
    VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, std::span<const Index> part = {});
    /// For a caller that has just read the variable, and hands over its one reference.
    VariableUpdate(Tcl_Interp* interp, Tcl_Obj* name, Obj value, std::span<const Index> part = {});

    Array& array() { return *array_; }

    /// Only the evaluator may leave them deferred, since its batch computes them.
    enum class Elements : bool { computed, deferred };

    /// Gives the variable's new value.
    Obj commit(Elements elements = Elements::computed);

    /// In place of `commit`: gives the value, for the caller to set the variable to.
    Obj finish(Elements elements = Elements::computed);

private:
    bool plan_patch(HeldArray& held, std::span<const Index> part);
    bool patch_list();
    void drop_list();

    Tcl_Interp* interp_;
    Tcl_Obj* name_;
    /// The variable's value, when nothing else holds it.
    Obj reused_;
    std::optional<Array> copy_;
    Array* array_ = nullptr;
    bool replaces_list_ = false;

    /// For a value that stays a list: its array, the type that this had, and what is to change.
    Ref<HeldArray> patched_;
    DType listed_type_ = DType::int64;
    std::vector<Index> part_;
    Ref<ListMirror> mirror_;
};

}  // namespace pinion::tcl
