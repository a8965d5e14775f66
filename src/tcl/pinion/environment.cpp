#include "tcl/pinion/environment.hpp"

#include <vector>

#include "base/error.hpp"
#include "lang/parse/suggestion.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/core/variable_update.hpp"
#include "tcl/kernel/array_kernels.hpp"
#include "tcl/pinion/function_commands.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

Tcl_Obj* object_in(const Foreign& foreign) {
    return static_cast<Tcl_Obj*>(foreign.object());
}

Tcl_Obj* checked(Tcl_Obj* result) {
    check_tcl(result != nullptr ? TCL_OK : TCL_ERROR);
    return result;
}

Obj full_name(Tcl_Interp* interp, Tcl_Command command) {
    Obj name = Tcl_NewObj();
    Tcl_GetCommandFullName(interp, command, name.get());
    return name;
}

// Without the flag, Tcl would make the text of every argument, however large, for `errorInfo`.
int run_words(Tcl_Interp* interp, const std::vector<Obj>& words) {
    std::vector<Tcl_Obj*> objects;
    objects.reserve(words.size());
    for (const Obj& word : words) {
        objects.push_back(word.get());
    }
    return Tcl_EvalObjv(interp, static_cast<Tcl_Size>(objects.size()), objects.data(),
                        TCL_EVAL_NOERR);
}

// If the failure is Tcl's own for a missing command, adds the functions that may have been meant.
void add_suggestion(Tcl_Interp* interp, std::string_view name) {
    const std::string message = fmt::format("invalid command name \"{}\"", name);
    if (!is_text(Tcl_GetObjResult(interp)) || text_of(Tcl_GetObjResult(interp)) != message) {
        return;
    }
    if (const std::string hint = suggest_function(function_table(), name); !hint.empty()) {
        Tcl_SetObjResult(interp, make_text(fmt::format("{}: {}", message, hint)).get());
    }
}

}  // namespace

Value TclEnvironment::get(const Foreign& name) {
    Tcl_Obj* value = checked(Tcl_ObjGetVar2(interp_, object_in(name), nullptr, TCL_LEAVE_ERR_MSG));
    return value_in_variable(interp_, object_in(name), value);
}

Foreign TclEnvironment::set(const Foreign& name, const Value& value) {
    const Obj object = deferred_object_of(value);
    return foreign_of(checked(
        Tcl_ObjSetVar2(interp_, object_in(name), nullptr, object.get(), TCL_LEAVE_ERR_MSG)));
}

Foreign TclEnvironment::update(const Foreign& name, Value current, std::span<const Index> part,
                               const std::function<void(Array&)>& change) {
    Obj object = deferred_object_of(current);
    current = {};
    VariableUpdate variable(interp_, object_in(name), std::move(object), part);
    change(variable.array());
    return foreign_of(variable.commit().get());
}

Tcl_Command TclEnvironment::find_in_numarray(Tcl_Obj* name) const {
    Tcl_Namespace* numarray = Tcl_FindNamespace(interp_, "::numarray", nullptr, TCL_GLOBAL_ONLY);
    if (numarray == nullptr || text_of(name).starts_with("::")) {
        return nullptr;
    }
    return Tcl_FindCommand(interp_, Tcl_GetString(name), numarray, TCL_NAMESPACE_ONLY);
}

bool TclEnvironment::is_proc(Tcl_Command command) const {
    check_tcl(run_words(interp_, {make_text("::tcl::info::procs"), full_name(interp_, command)}));
    const bool found = !text_of(Tcl_GetObjResult(interp_)).empty();
    Tcl_ResetResult(interp_);
    return found;
}

Environment::Command TclEnvironment::find_command(const Foreign& name, bool only_users) {
    if (Tcl_Command command = find_in_numarray(object_in(name))) {
        return command;
    }
    if (Tcl_Command kernel = find_kernel_command(interp_, object_in(name))) {
        return kernel;
    }
    Tcl_Command command = Tcl_GetCommandFromObj(interp_, object_in(name));
    if (command == nullptr || !only_users) {
        return command;
    }
    return is_proc(command) ? command : nullptr;
}

bool TclEnvironment::takes_name(Command command, std::size_t argument) {
    return kernel_writes_argument(static_cast<Tcl_Command>(command), argument);
}

Value TclEnvironment::call(const Foreign& name, const List& arguments,
                           std::span<const NamedArgument> named) {
    Tcl_Command in_numarray = find_in_numarray(object_in(name));
    std::vector<Obj> words{in_numarray != nullptr ? full_name(interp_, in_numarray)
                                                  : Obj(object_in(name))};
    for (const Value& argument : arguments) {
        words.push_back(object_of(argument));
    }
    for (const NamedArgument& argument : named) {
        words.push_back(make_text("-" + std::string(argument.name)));
        words.push_back(object_of(argument.value));
    }
    const int code = run_words(interp_, words);
    if (code == TCL_BREAK || code == TCL_CONTINUE) {
        throw LoopExit{code == TCL_BREAK};
    }
    if (code == TCL_ERROR) {
        add_suggestion(interp_, text_of(words[0].get()));
        const std::string place = fmt::format("\n    (calling {})", quote(text_of(words[0].get())));
        Tcl_AppendObjToErrorInfo(interp_, make_text(place).get());
    }
    check_tcl(code);
    Value result = value_of(Tcl_GetObjResult(interp_));
    Tcl_ResetResult(interp_);
    return result;
}

void TclEnvironment::check_interrupt() {
    if (Tcl_AsyncReady() != 0) {
        check_tcl(Tcl_AsyncInvoke(interp_, TCL_OK));
    }
    check_tcl(Tcl_Canceled(interp_, TCL_LEAVE_ERR_MSG));
    // Tcl counts commands, and refuses to go on in a deleted interpreter, only when one is called.
    if (Tcl_LimitTypeEnabled(interp_, TCL_LIMIT_COMMANDS) != 0 || Tcl_InterpDeleted(interp_) != 0) {
        check_tcl(run_words(interp_, {make_text("::list")}));
    }
    if (Tcl_LimitReady(interp_) != 0) {
        check_tcl(Tcl_LimitCheck(interp_));
    }
}

}  // namespace pinion::tcl
