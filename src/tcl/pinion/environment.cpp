#include "tcl/pinion/environment.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "lang/parse/suggestion.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/guard.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/core/number_text.hpp"
#include "tcl/core/variable_update.hpp"
#include "tcl/kernel/array_kernels.hpp"
#include "tcl/pinion/function_commands.hpp"
#include "tcl/pinion/procedures.hpp"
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

void add_place(Tcl_Interp* interp, std::string_view place) {
    Tcl_AppendObjToErrorInfo(interp, make_text(fmt::format("\n    ({})", place)).get());
}

void check_dict(Tcl_Obj* value, std::string_view key) {
    if (find_array(value) != nullptr) {
        throw Error({"VALUE", "INDEX"}, "can't look up {} in an array of numbers", quote(key));
    }
}

// If the failure is Tcl's own for a missing command, adds the functions that may have been meant.
void add_suggestion(Tcl_Interp* interp, std::string_view name) {
    const std::string message(is_text(Tcl_GetObjResult(interp)) ? text_of(Tcl_GetObjResult(interp))
                                                                : "");
    if (message != fmt::format("invalid command name \"{}\"", name)) {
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

std::optional<Value> TclEnvironment::find_target(const Foreign& name) {
    Tcl_Obj* object = Tcl_ObjGetVar2(interp_, object_in(name), nullptr, 0);
    if (object == nullptr) {
        return std::nullopt;
    }
    Value value = value_in_variable(interp_, object_in(name), object);
    const auto* deferred = value.get_if<Array>();
    return deferred != nullptr && !deferred->is_number() ? foreign_of(object) : std::move(value);
}

std::optional<Value> TclEnvironment::find(const Foreign& name) {
    Tcl_Obj* value = Tcl_ObjGetVar2(interp_, object_in(name), nullptr, 0);
    return value != nullptr ? std::optional(value_in_variable(interp_, object_in(name), value))
                            : std::nullopt;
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
    return foreign_of(variable.commit(VariableUpdate::Elements::deferred).get());
}

// The result of a command of Tcl's own.
Obj TclEnvironment::ask(std::initializer_list<std::string_view> question, Tcl_Obj* subject) const {
    std::vector<Obj> words;
    for (const std::string_view word : question) {
        words.push_back(make_text(word));
    }
    words.emplace_back(subject);
    check_tcl(run_words(interp_, words));
    Obj answer = Tcl_GetObjResult(interp_);
    Tcl_ResetResult(interp_);
    return answer;
}

bool TclEnvironment::is_traced(const Foreign& name) {
    return !items_of(ask({"::trace", "info", "variable"}, object_in(name)).get()).empty();
}

// Two names of one variable have one value, and go on having it when that changes.
bool TclEnvironment::has_alias(const Foreign& name, std::span<const Foreign> others) {
    const auto value_of_variable = [&](const Foreign& which) {
        return Tcl_ObjGetVar2(interp_, object_in(which), nullptr, 0);
    };
    const auto another_has = [&](Tcl_Obj* value) {
        return std::ranges::any_of(others, [&](const Foreign& other) {
            return &other != &name && value_of_variable(other) == value;
        });
    };
    Tcl_Obj* const value = value_of_variable(name);
    if (!another_has(value)) {
        return false;
    }
    const Obj kept = value != nullptr ? Obj(value) : Obj();
    // A number may be linked to a variable of C's, which takes nothing else.
    Scalar number(0);
    const bool is_short =
        value != nullptr &&
        (value->bytes != nullptr ? value->length < 64 : read_cached_number(value, number));
    const Obj probe = is_short ? Tcl_DuplicateObj(value) : Tcl_NewIntObj(0);
    if (Tcl_ObjSetVar2(interp_, object_in(name), nullptr, probe.get(), 0) == nullptr) {
        return true;
    }
    const bool found = another_has(probe.get());
    if (value != nullptr) {
        Tcl_ObjSetVar2(interp_, object_in(name), nullptr, value, 0);
    } else {
        Tcl_UnsetVar(interp_, Tcl_GetString(object_in(name)), 0);
    }
    return found;
}

std::optional<Value> TclEnvironment::find_item(const Foreign& dict, const std::string& key) {
    Tcl_Obj* found = nullptr;
    if (find_array(object_in(dict)) == nullptr) {
        Tcl_DictObjGet(nullptr, object_in(dict), make_text(key).get(), &found);
    }
    return found != nullptr ? std::optional(value_of(found)) : std::nullopt;
}

bool TclEnvironment::is_tcl_array(const Foreign& name) {
    return boolean_of(ask({"::tcl::array::exists"}, object_in(name)).get());
}

Value TclEnvironment::item(const Foreign& dict, const std::string& key) {
    check_dict(object_in(dict), key);
    Tcl_Obj* found = nullptr;
    check_tcl(Tcl_DictObjGet(interp_, object_in(dict), make_text(key).get(), &found));
    if (found == nullptr) {
        const Obj keys = ask({"::tcl::dict::keys"}, object_in(dict));
        throw Error::with_code({"TCL", "LOOKUP", "DICT", key},
                               fmt::format("key {} not known in dictionary, whose keys are {}",
                                           quote(key), quote(text_of(keys.get()))));
    }
    return value_of(found);
}

Foreign TclEnvironment::with_item(const Foreign* variable, const std::optional<Value>& dict,
                                  std::span<const std::string> keys, const Value& item) {
    const Obj given = dict ? object_of(*dict) : Obj(Tcl_NewDictObj());
    const Obj value = object_of(item);
    std::vector<Obj> words;
    std::vector<Tcl_Obj*> path;
    Tcl_Obj* inner = given.get();
    for (const std::string& key : keys) {
        path.push_back(words.emplace_back(make_text(key)).get());
        if (inner != nullptr) {
            check_dict(inner, key);
            check_tcl(Tcl_DictObjGet(interp_, inner, path.back(), &inner));
        }
    }
    // Its place holds it, and so do `dict` and `given`.
    const bool is_ours = given.get()->refCount <= 3 &&
                         (variable == nullptr || !is_constant(interp_, object_in(*variable)));
    const Obj changed = is_ours ? given : Obj(Tcl_DuplicateObj(given.get()));
    // Tcl refuses to change what has more than one holder.
    const auto others = std::exchange(changed.get()->refCount, 1) - 1;
    const int code = Tcl_DictObjPutKeyList(
        interp_, changed.get(), static_cast<Tcl_Size>(path.size()), path.data(), value.get());
    changed.get()->refCount += others;
    check_tcl(code);
    return foreign_of(changed.get());
}

Foreign TclEnvironment::exported(const Value& value) {
    return foreign_of(object_of(value).get());
}

Tcl_Command TclEnvironment::find_in_numarray(Tcl_Obj* name) const {
    Tcl_Namespace* numarray = Tcl_FindNamespace(interp_, "::numarray", nullptr, TCL_GLOBAL_ONLY);
    if (numarray == nullptr || text_of(name).starts_with("::")) {
        return nullptr;
    }
    return Tcl_FindCommand(interp_, Tcl_GetString(name), numarray, TCL_NAMESPACE_ONLY);
}

bool TclEnvironment::is_proc(Tcl_Command command) const {
    return !text_of(ask({"::tcl::info::procs"}, full_name(interp_, command).get()).get()).empty();
}

const Builtin* TclEnvironment::find_function(std::string_view name) {
    return function_table().find(name);
}

// Nothing hides one of VecTcl's functions, and only a user's own command one of Pinion's.
Environment::Command TclEnvironment::find_command(const FunctionCall& call, Space space) {
    if (call.builtin != nullptr && call.builtin->row().origin != Origin::pinion) {
        return nullptr;
    }
    Tcl_Obj* const name = object_in(call.name);
    if (Tcl_Command command = find_in_numarray(name)) {
        return command;
    }
    Tcl_Command command = space == nullptr ? Tcl_GetCommandFromObj(interp_, name)
                                           : Tcl_FindCommand(interp_, Tcl_GetString(name),
                                                             static_cast<Tcl_Namespace*>(space), 0);
    if (command == nullptr) {
        return nullptr;
    }
    if (Tcl_Command kernel = find_kernel_command(
            interp_, space == nullptr ? name : full_name(interp_, command).get())) {
        return kernel;
    }
    return call.builtin == nullptr || is_proc(command) ? command : nullptr;
}

Callee TclEnvironment::identify(Command command) {
    const Obj called = full_name(interp_, static_cast<Tcl_Command>(command));
    const auto is_traced = [&](const Obj& name) {
        return !items_of(ask({"::trace", "info", "execution"}, name.get()).get()).empty();
    };
    if (text_of(called.get()) == "::list") {
        const bool is_own = !is_proc(static_cast<Tcl_Command>(command)) && !is_traced(called);
        return {is_own ? Callee::Kind::list : Callee::Kind::command};
    }
    Obj origin = called;
    Procedure* procedure = find_procedure(interp_, called.get());
    // A command whose namespace is being deleted can be called, but not found by its full name.
    if (procedure == nullptr && Tcl_GetCommandFromObj(interp_, called.get()) == command) {
        origin = ask({"::tcl::namespace::origin"}, called.get());
        procedure = find_procedure(interp_, origin.get());
    }
    if (procedure == nullptr || is_traced(called) ||
        (origin.get() != called.get() && is_traced(origin))) {
        return {Callee::Kind::command};
    }
    Tcl_CmdInfo info;
    Tcl_GetCommandInfo(interp_, Tcl_GetString(origin.get()), &info);
    procedure->space = info.namespacePtr;
    return {Callee::Kind::procedure, Ref<Procedure>(procedure)};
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
    // Tcl has a `trace` and an `append` of its own, which would take an array for a name.
    const std::string_view called = text_of(words[0].get());
    Tcl_Command command = called == "trace" || called == "append" || called == "array"
                              ? Tcl_GetCommandFromObj(interp_, words[0].get())
                              : nullptr;
    const bool is_foreign = command != nullptr && !is_proc(command);
    if (is_foreign && words.size() > 1 && !is_name(value_of(words[1].get()))) {
        throw Error({"USAGE"}, "{} is Tcl's command: {}", quote(called),
                    translate_function(called));
    }
    const int code = run_words(interp_, words);
    if (code == TCL_BREAK || code == TCL_CONTINUE) {
        throw LoopExit{code == TCL_BREAK};
    }
    if (code == TCL_ERROR) {
        add_suggestion(interp_, called);
        add_place(interp_, fmt::format("calling {}", quote(text_of(words[0].get()))));
    }
    check_tcl(code);
    Value result = value_of(Tcl_GetObjResult(interp_));
    Tcl_ResetResult(interp_);
    return result;
}

void TclEnvironment::check_depth(std::size_t depth) {
    if (depth > static_cast<std::size_t>(Tcl_SetRecursionLimit(interp_, 0))) {
        throw Error::with_code({"TCL", "LIMIT", "STACK"},
                               "too many nested evaluations (infinite loop?)");
    }
}

std::exception_ptr TclEnvironment::failure_in(const Foreign& name, std::size_t line) {
    const int code = report_exception(interp_);
    if (code == TCL_ERROR) {
        add_place(interp_, fmt::format("vexpr line {}", line));
        add_place(interp_, fmt::format("calling {}", quote(text_of(object_in(name)))));
    }
    return std::make_exception_ptr(Unwind{code});
}

bool TclEnvironment::check_interrupt() {
    const bool is_signalled = Tcl_AsyncReady() != 0;
    if (is_signalled) {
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
    return is_signalled || Tcl_LimitTypeEnabled(interp_, TCL_LIMIT_COMMANDS | TCL_LIMIT_TIME) != 0;
}

}  // namespace pinion::tcl
