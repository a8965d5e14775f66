// `vexpr` and `vproc`.

#include "tcl/pinion/scripts.hpp"

#include "lang/parse/parser.hpp"
#include "lang/run/evaluator.hpp"
#include "tcl/core/command.hpp"
#include "tcl/pinion/environment.hpp"
#include "tcl/pinion/function_commands.hpp"
#include "tcl/pinion/procedures.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

// A parsed script is kept as the internal form of its text, so that a loop parses it once.
using Parsed = Ref<Script>;

Parsed*& parsed_in(Tcl_Obj* object) {
    return reinterpret_cast<Parsed*&>(object->internalRep.twoPtrValue.ptr1);
}

void free_script(Tcl_Obj* object) {
    delete parsed_in(object);
    object->typePtr = nullptr;
}

void duplicate_script(Tcl_Obj* source, Tcl_Obj* copy) {
    parsed_in(copy) = new Parsed(*parsed_in(source));
    copy->typePtr = source->typePtr;
}

const Tcl_ObjType script_type{"pinion::script", free_script, duplicate_script, nullptr, nullptr};

Foreign foreign_text(std::string_view text) {
    return foreign_of(make_text(text).get());
}

Ref<Script> script_of(Tcl_Obj* source, Scope scope, const Dialect& dialect) {
    if (source->typePtr != &script_type || (*parsed_in(source))->scope != scope ||
        (*parsed_in(source))->dialect != &dialect) {
        auto* parsed =
            new Parsed{parse(text_of(source), scope, dialect, function_table(), foreign_text)};
        if (source->typePtr != nullptr && source->typePtr->freeIntRepProc != nullptr) {
            source->typePtr->freeIntRepProc(source);
        }
        parsed_in(source) = parsed;
        source->typePtr = &script_type;
    }
    return *parsed_in(source);
}

template <Scope Variables, const Dialect& Rules>
Obj run(Tcl_Interp* interp, Tcl_Obj* source) {
    const Ref<Script> script = script_of(source, Variables, Rules);
    TclEnvironment environment(interp);
    std::size_t line = 1;
    try {
        return object_of(run_script(*script, environment, line));
    } catch (const LoopExit& exit) {
        throw Unwind{exit.breaks ? TCL_BREAK : TCL_CONTINUE};
    } catch (...) {
        const int code = report_exception(interp);
        if (code == TCL_ERROR) {
            const std::string place = fmt::format("\n    (vexpr line {})", line);
            Tcl_AppendObjToErrorInfo(interp, make_text(place).get());
        }
        throw Unwind{code};
    }
}

std::string_view package_of(const Dialect& dialect) {
    return &dialect == &vectcl_dialect ? "vectcl" : "pinion";
}

// The command that a vproc's body is passed to.
std::string runner_of(const Dialect& dialect) {
    return fmt::format("::pinion::internal::run_{}", package_of(dialect));
}

// A vproc is a real proc, so that its arguments, `upvar` and `info args` work as usual.
template <const Dialect& Rules>
void define_procedure(Tcl_Interp* interp, std::string_view name, Tcl_Obj* parameters,
                      Tcl_Obj* source) {
    const Ref<Script> script = script_of(source, Scope::procedure, Rules);
    const Obj call = make_list(std::array{make_text(runner_of(Rules)), Obj(source)});
    std::string body = fmt::format("::return [{}]", text_of(call.get()));
    // These lines never run. They make Tcl give each local a slot, which is far quicker to reach.
    for (const std::unique_ptr<Symbol>& symbol : script->symbols) {
        body += fmt::format("\n::set {}", Value(symbol->name).text());
    }
    const bool needs_prefix = Rules.defines_globally && !name.starts_with("::");
    const std::string qualified = (needs_prefix ? "::" : "") + std::string(name);
    const Obj definition = make_list(
        std::array{make_text("::proc"), make_text(qualified), Obj(parameters), make_text(body)});
    check_tcl(Tcl_EvalObjEx(interp, definition.get(), 0));
    note_procedure(interp, qualified, parameters, script);
}

template <const Dialect& Rules>
void install_scripts(Tcl_Interp* interp) {
    static constexpr Subcommand commands[] = {
        subcommand<run<Scope::caller, Rules>>("vexpr", "script"),
        subcommand<define_procedure<Rules>>("vproc", "name args body"),
    };
    const std::string space = fmt::format("::{}", package_of(Rules));
    create_command<run<Scope::procedure, Rules>>(interp, runner_of(Rules), "script");
    create_commands(interp, space, commands);
    Tcl_Namespace* home = Tcl_FindNamespace(interp, space.c_str(), nullptr, TCL_GLOBAL_ONLY);
    for (const Subcommand& command : commands) {
        check_tcl(Tcl_Export(interp, home, std::string(command.name).c_str(), 0));
    }
}

}  // namespace

bool is_vexpr_script(Tcl_Obj* source) {
    try {
        // A name alone does nothing in `vexpr`, so it is meant as a call of a Tcl command.
        const Ref<Script> script = script_of(source, Scope::caller, pinion_dialect);
        const auto* first =
            script->body.empty() ? nullptr : std::get_if<ExpressionPtr>(&script->body[0].form);
        return first == nullptr || !std::holds_alternative<Variable>((*first)->form);
    } catch (const Error&) {
        return false;
    }
}

Obj run_vexpr(Tcl_Interp* interp, Tcl_Obj* source) {
    return run<Scope::caller, pinion_dialect>(interp, source);
}

void install_script_commands(Tcl_Interp* interp, const Dialect& dialect) {
    (&dialect == &vectcl_dialect ? install_scripts<vectcl_dialect>
                                 : install_scripts<pinion_dialect>)(interp);
}

}  // namespace pinion::tcl
