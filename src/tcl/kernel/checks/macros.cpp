#include "tcl/kernel/checks/macros.hpp"

#include "base/scope_exit.hpp"
#include "base/system.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::size_t deepest_expansion = 100;
constexpr std::size_t most_tokens_made = 1'000'000;

/// The length of the line that starts here, or with `any_line` false, of the run of lines that
/// are no directives.
std::size_t length_of_lines(Tokens tokens, bool any_line) {
    const auto end = std::find_if(tokens.begin() + 1, tokens.end(), [&](const Token& token) {
        return token.starts_line && (any_line || token == "#");
    });
    return static_cast<std::size_t>(end - tokens.begin());
}

Token string_literal_of(Tokens tokens) {
    std::string text = "\"";
    for (const char c : spelling_of(tokens)) {
        text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    }
    return {.text = text + '"'};
}

}  // namespace

std::vector<Token> Macros::expand(Tokens tokens) {
    std::vector<Token> output;
    while (!tokens.empty()) {
        if (tokens[0] == "#") {
            output.push_back(obey(take(tokens, length_of_lines(tokens, true))));
        } else {
            append_expanded(take(tokens, length_of_lines(tokens, false)), output);
        }
    }
    return output;
}

Token Macros::obey(Tokens directive) {
    const Token& verb = peek(directive, 1);
    if (verb.is_one_of({"if", "ifdef", "ifndef"})) {
        ++open_conditions_;
    } else if (verb == "endif" && open_conditions_ > 0) {
        --open_conditions_;
    } else if (verb == "include") {
        hides_code_ = true;
    } else if (verb.is_one_of({"define", "undef"}) && directive.size() > 2) {
        const auto earlier = macros_.extract(directive[2].text);
        if (earlier && open_conditions_ > 0) {
            leave_to_compiler(earlier.mapped());
        }
        if (verb == "define" && open_conditions_ > 0) {
            leave_to_compiler(parse_macro(directive.subspan(2)));
        } else if (verb == "define") {
            macros_.emplace(directive[2].text, parse_macro(directive.subspan(2)));
        }
    }
    Token whole = directive[0];
    whole.text = '\n' + spelling_of(directive) + '\n';
    return whole;
}

void Macros::leave_to_compiler(const Macro& macro) {
    bool follows_operand = false;
    for (const Token& token : macro.body) {
        if (token == "[" || (token == "&" && !follows_operand)) {
            refuse_form(macro.definition, "a macro under #if that indexes or takes an address");
        }
        hides_code_ = hides_code_ || token.is_name() || macro.takes_arguments;
        follows_operand = token.is_name() || token == ")";
    }
}

Macros::Macro Macros::parse_macro(Tokens definition) {
    Macro macro{.definition = {definition.begin(), definition.end()}};
    Tokens rest = definition.subspan(1);
    macro.takes_arguments = peek(rest) == "(" && !rest[0].follows_space;
    if (macro.takes_arguments) {
        for (const Tokens parameter : split_at(take_group(rest), ",")) {
            macro.is_variadic = !parameter.empty() && parameter.back() == "...";
            macro.parameters.push_back(peek(parameter) == "..." ? "__VA_ARGS__"
                                                                : peek(parameter).text);
        }
    }
    macro.body.assign(rest.begin(), rest.end());
    return macro;
}

const Macros::Macro* Macros::invoked_by(Tokens tokens) const {
    const auto found = macros_.find(tokens[0].text);
    const bool is_invoked =
        found != macros_.end() && (!found->second.takes_arguments || peek(tokens, 1) == "(");
    return is_invoked ? &found->second : nullptr;
}

// A macro that names itself meets the limit on depth. It could not be left in the output either,
// because the compiler would expand it a second time.
void Macros::append_expanded(Tokens tokens, std::vector<Token>& output) {
    check_stack();
    ++depth_;
    const ScopeExit leave([&] { --depth_; });
    while (!tokens.empty()) {
        const Macro* macro = invoked_by(tokens);
        const Tokens name = take(tokens);
        if (macro == nullptr) {
            output.push_back(name[0]);
            continue;
        }
        if (depth_ > deepest_expansion || tokens_made_ > most_tokens_made) {
            refuse_form(name, "a macro that names itself, or expands too far");
        }
        std::vector<Token> made =
            substitute(*macro, macro->takes_arguments ? take_group(tokens) : Tokens());
        tokens_made_ += made.size() + 1;
        for (Token& token : made) {
            token.part = name[0].part;
            token.line = name[0].line;
        }
        // It may end with the name of another macro, whose arguments follow.
        while (peek(tokens) == "(") {
            const Tokens group = take(tokens, group_length(tokens));
            made.insert(made.end(), group.begin(), group.end());
        }
        append_expanded(made, output);
    }
}

std::vector<Token> Macros::substitute(const Macro& macro, Tokens arguments) {
    std::map<std::string, Tokens> values;
    for (const std::string& parameter : macro.parameters) {
        const bool takes_rest = macro.is_variadic && &parameter == &macro.parameters.back();
        values[parameter] =
            take(arguments, takes_rest ? arguments.size() : find_outside(arguments, ","));
        take(arguments);
    }
    if (!arguments.empty()) {
        refuse_form(arguments, "too many arguments for a macro");
    }

    std::vector<Token> made;
    std::size_t operand_start = 0;
    for (Tokens body = macro.body; !body.empty();) {
        const bool is_pasted = peek(body) == "##" && !take(body).empty();
        const bool is_quoted = peek(body) == "#" && !take(body).empty();
        const auto found = values.find(peek(body).text);
        const Tokens word = take(body);
        Tokens value = found != values.end() ? found->second : word;

        if (!is_pasted) {
            operand_start = made.size();
        } else if (made.size() > operand_start && !value.empty() && made.back() != ",") {
            made.back().text += take(value)[0].text;
        }
        if (is_quoted) {
            made.push_back(string_literal_of(value));
        } else if (found != values.end() && !is_pasted && peek(body) != "##") {
            append_expanded(value, made);
        } else {
            made.insert(made.end(), value.begin(), value.end());
        }
    }
    return made;
}

}  // namespace pinion::tcl::opencl
