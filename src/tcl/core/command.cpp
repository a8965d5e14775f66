#include "tcl/core/command.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"

namespace pinion::tcl {
namespace {

/// Takes the next option's name off the front of a usage; empty when none is left.
std::string_view take_option(std::string_view& usage) {
    const std::size_t start = usage.find("?-");
    if (start == std::string_view::npos) {
        return {};
    }
    usage.remove_prefix(start + 1);
    return usage.substr(0, usage.find(' '));
}

bool names_option(std::string_view usage, std::string_view word) {
    for (std::string_view name = take_option(usage); !name.empty(); name = take_option(usage)) {
        if (name == word) {
            return true;
        }
    }
    return false;
}

Error bad_option(std::string_view word, std::vector<std::string_view> choices,
                 bool is_ambiguous = false) {
    std::sort(choices.begin(), choices.end());
    return Error({"USAGE"}, "{} option {}: must be {}", is_ambiguous ? "ambiguous" : "bad",
                 quote(word), list_choices(choices));
}

const Subcommand& find_by_prefix(std::span<const Subcommand> table, std::string_view word) {
    std::vector<const Subcommand*> matches;
    for (const Subcommand& row : table) {
        if (!word.empty() && row.name.starts_with(word)) {
            matches.push_back(&row);
        }
    }
    const bool is_ambiguous = matches.size() > 1;
    if (is_ambiguous) {
        std::erase_if(matches, [](const Subcommand* row) { return !row->is_senior; });
    }
    if (matches.size() == 1) {
        return *matches.front();
    }
    std::vector<std::string_view> names;
    for (const Subcommand& row : table) {
        names.push_back(row.name);
    }
    throw bad_option(word, std::move(names), is_ambiguous);
}

const Subcommand& find_row(std::span<const Subcommand> table, std::string_view word) {
    for (const Subcommand& row : table) {
        if (row.name == word) {
            return row;
        }
    }
    return find_by_prefix(table, word);
}

// Tcl empties the result before each command, but a handler may have run a script since.
int finish(Tcl_Interp* interp, const Obj& result) {
    if (result) {
        Tcl_SetObjResult(interp, result.get());
    } else {
        Tcl_ResetResult(interp);
    }
    return TCL_OK;
}

int run_command(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    const Subcommand& row = *static_cast<const Subcommand*>(data);
    try {
        const Words all(words, static_cast<std::size_t>(count));
        return finish(interp, row.run({interp, all, 1, row.usage}));
    } catch (...) {
        return report_exception(interp);
    }
}

}  // namespace

void Call::wrong_arguments() const {
    // Tcl's own wording also shows the words of an enclosing ensemble.
    const std::string arguments(usage);
    Tcl_WrongNumArgs(interp, static_cast<int>(naming_words), words.data(),
                     arguments.empty() ? nullptr : arguments.c_str());
    throw Error({"USAGE"}, "{}", text_of(Tcl_GetObjResult(interp)));
}

bool Options::is_named_in(std::string_view usage, Tcl_Obj* word) {
    return is_text(word) && names_option(usage, text_of(word));
}

void Options::check(const Call& call) const {
    for (std::size_t i = 0; i < pairs_.size(); i += 2) {
        const std::string_view word = text_of(pairs_[i]);
        if (!word.starts_with('-')) {
            call.wrong_arguments();
        }
        if (!names_option(call.usage, word)) {
            std::vector<std::string_view> names;
            std::string_view rest = call.usage;
            for (auto name = take_option(rest); !name.empty(); name = take_option(rest)) {
                names.push_back(name);
            }
            throw bad_option(word, std::move(names));
        }
        if (i + 1 == pairs_.size()) {
            throw Error({"USAGE"}, "value for {} missing", quote(word));
        }
    }
}

Tcl_Obj* Options::search(std::string_view name) const {
    for (std::size_t end = pairs_.size(); end > 0; end -= 2) {
        if (text_of(pairs_[end - 2]) == name) {
            return pairs_[end - 1];
        }
    }
    return nullptr;
}

int run_subcommand(Tcl_Interp* interp, std::span<const Subcommand> table, Words words,
                   Receiver* receiver) {
    try {
        if (words.size() < 2) {
            Call{interp, words, 1, "option ?arg ...?"}.wrong_arguments();
        }
        const Subcommand& row = find_row(table, text_of(words[1]));
        return finish(interp, row.run({interp, words, 2, row.usage, receiver}));
    } catch (...) {
        return report_exception(interp);
    }
}

void create_command(Tcl_Interp* interp, const Subcommand& row) {
    Tcl_CreateObjCommand(interp, std::string(row.name).c_str(), run_command,
                         new Subcommand{{}, row.usage, row.run},
                         [](ClientData data) { delete static_cast<Subcommand*>(data); });
}

void create_commands(Tcl_Interp* interp, std::string_view space,
                     std::span<const Subcommand> table) {
    for (const Subcommand& row : table) {
        create_command(interp, {fmt::format("{}::{}", space, row.name), row.usage, row.run});
    }
}

}  // namespace pinion::tcl
