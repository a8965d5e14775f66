#include "tcl/pinion/help_command.hpp"

#include "base/error.hpp"
#include "lang/parse/suggestion.hpp"
#include "tcl/core/command.hpp"
#include "tcl/pinion/function_commands.hpp"

namespace pinion::tcl {
namespace {

Obj describe_functions() {
    ListBuilder functions;
    for (const Builtin& builtin : function_table().all()) {
        const Function& row = builtin.row();
        const std::string usage = fmt::format("pinion::{} {}", row.name, builtin.command_usage());
        functions.put(row.name, ListBuilder()
                                    .put("group", make_text(builtin.group()))
                                    .put("call", make_text(builtin.call_usage()))
                                    .put("usage", make_text(usage))
                                    .put("does", make_text(row.help))
                                    .list());
    }
    return functions.list();
}

std::string suggest_name(std::string_view name) {
    return suggest_function(function_table(), name);
}

Obj help(Tcl_Interp* interp, Words words) {
    ListBuilder command;
    command.add(make_text("::pinion::internal::help::answer"));
    for (Tcl_Obj* word : words) {
        command.add(make_text(text_of(word)));
    }
    check_tcl(Tcl_EvalEx(interp, "package require pinion::internal::help", -1, TCL_EVAL_GLOBAL));
    check_tcl(evaluate_script(interp, command.list().get(), TCL_EVAL_GLOBAL));
    return Tcl_GetObjResult(interp);
}

}  // namespace

void install_help(Tcl_Interp* interp) {
    create_command<describe_functions>(interp, "::pinion::internal::functions", "");
    create_command<suggest_name>(interp, "::pinion::internal::suggest", "name");
    create_command<help>(interp, "::pinion::help", "?word ...?");
}

}  // namespace pinion::tcl
