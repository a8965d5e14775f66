#include "tcl/pinion/procedures.hpp"

#include <algorithm>

#include "tcl/core/guard.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

void release_procedure(ClientData data, Tcl_Interp* /*interp*/, const char* /*old_name*/,
                       const char* /*new_name*/, int /*flags*/) {
    delete static_cast<Ref<Procedure>*>(data);
}

const Symbol* find_symbol(const Script& script, std::string_view name) {
    const auto found = std::ranges::find_if(
        script.symbols, [&](const auto& symbol) { return Value(symbol->name).text() == name; });
    return found != script.symbols.end() ? found->get() : nullptr;
}

}  // namespace

void note_procedure(Tcl_Interp* interp, const std::string& name, Tcl_Obj* parameters,
                    const Ref<Script>& script) {
    auto procedure = std::make_unique<Ref<Procedure>>(make_ref<Procedure>());
    Procedure& noted = **procedure;
    noted.script = script;
    for (Tcl_Obj* parameter : items_of(parameters)) {
        const Words words = items_of(parameter);
        const Symbol* symbol = find_symbol(*script, text_of(words[0]));
        // Of two parameters with one name, Tcl's variable is the first.
        if (std::ranges::find(noted.parameters, symbol, &Procedure::Parameter::symbol) !=
            noted.parameters.end()) {
            symbol = nullptr;
        }
        noted.parameters.push_back(
            {symbol, words.size() > 1 ? std::optional(value_of(words[1])) : std::nullopt});
        noted.takes_rest = text_of(words[0]) == "args";
    }
    check_tcl(Tcl_TraceCommand(interp, name.c_str(), TCL_TRACE_DELETE, release_procedure,
                               procedure.get()));
    static_cast<void>(procedure.release());
}

Procedure* find_procedure(Tcl_Interp* interp, Tcl_Obj* full_name) {
    void* data =
        Tcl_CommandTraceInfo(interp, Tcl_GetString(full_name), 0, release_procedure, nullptr);
    return data != nullptr ? static_cast<Ref<Procedure>*>(data)->get() : nullptr;
}

}  // namespace pinion::tcl
