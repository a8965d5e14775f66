#include "tcl/pinion/function_commands.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "lang/functions/groups.hpp"
#include "lang/run/caller.hpp"
#include "tcl/core/command.hpp"
#include "tcl/core/list_reader.hpp"
#include "tcl/pinion/environment.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {

extern const FunctionGroup exchange_functions;
extern const FunctionGroup file_functions;
extern const FunctionGroup fit_functions;
extern const FunctionGroup sparse_file_functions;
extern const FunctionGroup image_file_functions;
extern const FunctionGroup table_file_functions;
extern const FunctionGroup table_functions;

namespace {

// Looks only at text that is there already: making it for a large array would take seconds.
bool is_option(Tcl_Obj* word) {
    const std::string_view text = is_text(word) ? text_of(word) : "";
    return text.size() > 1 && text[0] == '-' && text[1] >= 'a' && text[1] <= 'z' &&
           text.find(' ') == std::string_view::npos && !is_number(word);
}

// A required argument, such as a file's name, may start with a dash unless it names a parameter.
bool starts_options(const Builtin& builtin, Words words, std::size_t position) {
    if (!is_option(words[position])) {
        return false;
    }
    const std::string_view name = text_of(words[position]).substr(1);
    const auto is_named = [&](const Builtin::Parameter& one) { return one.name == name; };
    return position > builtin.required_count() ||
           (position + 1 < words.size() &&
            std::any_of(builtin.parameters().begin(), builtin.parameters().end(), is_named));
}

Obj call_function(Tcl_Interp* interp, const Builtin& builtin, const Dialect& dialect, Words words) {
    List positional;
    std::vector<NamedArgument> named;
    std::size_t next = 1;
    while (next < words.size() && !starts_options(builtin, words, next)) {
        positional.push_back(value_of(words[next++]));
    }
    for (; next + 1 < words.size() && is_option(words[next]); next += 2) {
        named.push_back({text_of(words[next]).substr(1), value_of(words[next + 1])});
    }
    const std::optional<List> bound =
        next == words.size() ? builtin.bind(std::move(positional), named, dialect) : std::nullopt;
    if (!bound) {
        Call{interp, words, 1, builtin.command_usage()}.wrong_arguments();
    }
    TclEnvironment environment(interp);
    return object_of(call_alone(builtin, *bound, dialect, environment));
}

template <const Dialect& Rules>
int function_command(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    return guard(interp, [&] {
        return call_function(interp, *static_cast<const Builtin*>(data), Rules,
                             Words(words, static_cast<std::size_t>(count)));
    });
}

}  // namespace

const FunctionTable& function_table() {
    static const FunctionTable& table = *[] {
        std::vector<const FunctionGroup*> groups = language_functions();
        groups.push_back(&exchange_functions);
        groups.push_back(&file_functions);
        groups.push_back(&fit_functions);
        groups.push_back(&image_file_functions);
        groups.push_back(&sparse_file_functions);
        groups.push_back(&table_file_functions);
        groups.push_back(&table_functions);
        return new FunctionTable(groups);
    }();
    return table;
}

void create_function_command(Tcl_Interp* interp, std::string_view space, const Builtin& builtin,
                             const Dialect& dialect) {
    const std::string name = fmt::format("{}::{}", space, builtin.row().name);
    Tcl_ObjCmdProc* const command = &dialect == &vectcl_dialect ? function_command<vectcl_dialect>
                                                                : function_command<pinion_dialect>;
    Tcl_CreateObjCommand(interp, name.c_str(), command, const_cast<Builtin*>(&builtin), nullptr);
}

}  // namespace pinion::tcl
