#include "tcl/core/variable_watch.hpp"

#include <array>

#include "tcl/core/guard.hpp"
#include "tcl/core/interp_data.hpp"

namespace pinion::tcl {
namespace {

constexpr int watched_operations = TCL_TRACE_WRITES | TCL_TRACE_UNSETS;

// Tcl 9's `ledit` replaces any number of items in one write.
constexpr bool writes_are_small = TCL_MAJOR_VERSION < 9;

struct TraceQuery {
    Obj command = make_text("::trace");
    Obj action = make_text("info");
    Obj kind = make_text("variable");
};

// While a script's trace runs, the variable's other traces do not.
bool has_script_trace(Tcl_Interp* interp, Tcl_Obj* name) {
    const TraceQuery& query = interp_data<TraceQuery>(interp, "pinion::trace");
    const std::array words{query.command.get(), query.action.get(), query.kind.get(), name};
    check_tcl(Tcl_EvalObjv(interp, words.size(), words.data(), 0));
    return !items_of(Tcl_GetObjResult(interp)).empty();
}

std::size_t length_of_list(Tcl_Obj* list) {
    Tcl_Size length = 0;
    Tcl_ListObjLength(nullptr, list, &length);
    return static_cast<std::size_t>(length);
}

}  // namespace

Ref<VariableWatch> VariableWatch::start(Tcl_Interp* interp, Tcl_Obj* name, Tcl_Obj* list) {
    const char* const text = Tcl_GetString(name);
    if (VariableWatch* earlier = on(interp, text, nullptr, 0)) {
        earlier->remove(interp, text, nullptr, 0);
    }
    Ref<VariableWatch> watch = make_ref<VariableWatch>();
    if (writes_are_small &&
        Tcl_TraceVar2(interp, text, nullptr, watched_operations, notice, watch.get()) == TCL_OK) {
        watch->list_ = list;
        watch->length_ = length_of_list(list);
        watch->self_ = watch;
    }
    return watch;
}

std::optional<std::size_t> VariableWatch::replacements(Tcl_Interp* interp, Tcl_Obj* name) const {
    const bool is_sure = is_live() && on(interp, Tcl_GetString(name), nullptr, 0) == this &&
                         !has_script_trace(interp, name);
    return is_sure ? std::optional(replacements_) : std::nullopt;
}

VariableWatch* VariableWatch::on(Tcl_Interp* interp, const char* name, const char* element,
                                 int scope) {
    return static_cast<VariableWatch*>(
        Tcl_VarTraceInfo2(interp, name, element, scope, notice, nullptr));
}

char* VariableWatch::notice(ClientData data, Tcl_Interp* interp, const char* name,
                            const char* element, int flags) {
    const Ref<VariableWatch> watch(static_cast<VariableWatch*>(data));
    if ((flags & TCL_TRACE_UNSETS) != 0) {
        watch->end();
        watch->self_ = {};
        return nullptr;
    }
    const int scope = flags & (TCL_GLOBAL_ONLY | TCL_NAMESPACE_ONLY);
    Tcl_Obj* const value = Tcl_GetVar2Ex(interp, name, element, scope);
    if (watch->is_live() && value == watch->list_ && is_cached_list(value) &&
        length_of_list(value) >= watch->length_) {
        const std::size_t before = std::exchange(watch->length_, length_of_list(value));
        watch->replacements_ += before == watch->length_ ? 1 : 0;
    } else if (on(interp, name, element, scope) == watch.get()) {
        watch->remove(interp, name, element, scope);
    } else {
        watch->end();
    }
    return nullptr;
}

void VariableWatch::remove(Tcl_Interp* interp, const char* name, const char* element, int scope) {
    Tcl_UntraceVar2(interp, name, element, watched_operations | scope, notice, this);
    end();
    const Ref<VariableWatch> last = std::move(self_);
}

}  // namespace pinion::tcl
