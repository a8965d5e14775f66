#pragma once

// Tells how much Tcl can have changed a list that is in a variable.
//
// `lappend` and `lset` change a list in place, and show nothing of it but a write to the variable.
// A write that leaves the same list longer has appended to it, and one that leaves it as long has
// replaced one item.

#include <optional>

#include "base/ref.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

class VariableWatch final : public Counted {
public:
    /// The variable holds `list`. Any earlier watch on the variable ends.
    static Ref<VariableWatch> start(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* list);

    /// False once the variable has held anything else, or has been changed in another way.
    bool is_live() const { return list_ != nullptr; }
    void end() { list_ = nullptr; }

    /// The most items that were replaced since `reset`. Nothing, unless `name` is the variable and
    /// every write is sure to have been seen.
    std::optional<std::size_t> replacements(Tcl_Interp* interp, Tcl_Obj* name) const;
    void reset() { replacements_ = 0; }
    void discount_write() { replacements_ -= replacements_ > 0 ? 1 : 0; }

private:
    static VariableWatch* on(Tcl_Interp* interp, const char* name, const char* element, int scope);
    static char* notice(ClientData data, Tcl_Interp* interp, const char* name, const char* element,
                        int flags);
    void remove(Tcl_Interp* interp, const char* name, const char* element, int scope);

    /// Not a reference, which would make Tcl copy the list for each change.
    Tcl_Obj* list_ = nullptr;
    std::size_t length_ = 0;
    std::size_t replacements_ = 0;
    /// The trace's reference.
    Ref<VariableWatch> self_;
};

}  // namespace pinion::tcl
