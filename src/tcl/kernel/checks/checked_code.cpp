#include "tcl/kernel/checks/checked_code.hpp"

#include "base/error.hpp"
#include "base/system.hpp"
#include "tcl/kernel/checks/accesses.hpp"
#include "tcl/kernel/checks/macros.hpp"

namespace pinion::tcl::opencl {
namespace {

void refuse_reserved_words(Tokens tokens) {
    for (const Token& token : tokens) {
        if (token.text.starts_with("pinion_")) {
            refuse_form({&token, 1}, "a name that starts with pinion_");
        }
        if (token.is_one_of(
                {"asm", "__asm", "__asm__", "typeof", "__typeof", "__typeof__", "__auto_type"}) ||
            token.text.starts_with("__builtin_mem")) {
            refuse_form({&token, 1}, "a compiler's extension");
        }
    }
}

bool waits_for_others(Tokens tokens) {
    return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
        return token.text.ends_with("barrier") || token.text.starts_with("work_group_") ||
               token.text.find("sub_group_") != std::string::npos;
    });
}

std::string line_mark(const Token& token) {
    return fmt::format("\n#line {} \"{}\"\n", token.line, token.part);
}

/// Rewrites declarations and statements, and leaves their expressions to `Accesses`. The functions
/// that take `Tokens&` remove what they have read.
class Rewriter {
public:
    /// After a failure, a loop may never find what it looks for. With `may_leave_loops` it ends.
    explicit Rewriter(bool may_leave_loops) : may_leave_loops_(may_leave_loops) {}

    std::string helpers(Tokens tokens);
    /// Gives the parameters and the body.
    std::pair<std::string, std::string> kernel(Tokens parameters, Tokens body);

    const Accesses& accesses() const { return accesses_; }
    const Steering& steering() const { return steering_; }

private:
    std::string function(const Specifiers& result, Tokens& tokens);
    std::string declaration(Tokens tokens, bool is_constant = false);
    void declare(const Specifiers& type, const Declarator& declarator);

    std::string statements(Tokens tokens);
    std::string statement(Tokens& tokens);
    std::string simple_statement(Tokens tokens);
    std::string for_loop(Tokens& tokens);
    std::string condition(Tokens tokens);
    std::string loop_condition(Tokens tokens);

    bool may_leave_loops_;
    std::string function_name_;
    Symbols symbols_;
    Steering steering_;
    Accesses accesses_{symbols_, steering_};
};

std::string Rewriter::helpers(Tokens tokens) {
    std::string code;
    while (!tokens.empty()) {
        if (tokens[0].is_directive() || tokens[0] == ";") {
            code += take(tokens)[0].text;
            continue;
        }
        code += line_mark(tokens[0]);
        Tokens rest = tokens;
        const Specifiers type = Specifiers::take_from(rest);
        if (peek(rest).is_name() && peek(rest, 1) == "(") {
            tokens = rest;
            code += function(type, tokens);
        } else if (peek(rest) == "*") {
            refuse_form(tokens.first(std::min(tokens.size(), type.tokens.size() + 2)),
                        "a pointer as a result, a type or a constant");
        } else {
            code += declaration(take(tokens, find_outside(tokens, ";")), true);
        }
    }
    return code;
}

std::string Rewriter::function(const Specifiers& result, Tokens& tokens) {
    function_name_ = take(tokens)[0].text;
    Tokens list = take_group(tokens);
    if (list.size() == 1 && list[0] == "void") {
        take(list);
    }
    std::string code =
        fmt::format("{} {}(pinion_State* pinion_state", source_of(result.tokens), function_name_);
    Symbol symbol{.kind = Symbol::Kind::function};
    std::vector<Declarator> declarators;
    for (const Tokens parameter : split_at(list, ",")) {
        Tokens rest = parameter;
        const Specifiers type = Specifiers::take_from(rest);
        Declarator& declarator = declarators.emplace_back(Declarator::of(rest));
        if (declarator.rank > 1) {
            refuse_form(parameter, "a parameter with several axes");
        }
        declarator.is_pointer = declarator.is_pointer || declarator.rank == 1;
        symbol.parameters.push_back(
            {declarator.is_pointer ? Symbol::Kind::pointer : Symbol::Kind::variable, type});
        code += declarator.is_pointer ? fmt::format(", pinion_{} {}", type.space, declarator.name)
                                      : ", " + source_of(parameter);
    }
    symbols_.add(function_name_, symbol);

    code += ") ";
    while (!tokens.empty() && !tokens[0].is_one_of({"{", ";"})) {
        code += source_of(take(tokens, group_length(tokens))) + ' ';
    }
    symbols_.open_scope();
    for (std::size_t i = 0; i < declarators.size(); ++i) {
        declare(symbol.parameters[i].type, declarators[i]);
        steering_.add_source(declarators[i].name, argument_name(function_name_, i));
    }
    code += statement(tokens);
    symbols_.close_scope();
    return code;
}

std::pair<std::string, std::string> Rewriter::kernel(Tokens parameters, Tokens body) {
    function_name_.clear();
    symbols_.open_scope();
    std::string own;
    std::string sizes;
    std::string pointers;
    for (const Tokens parameter : split_at(parameters, ",")) {
        Tokens rest = parameter;
        const Specifiers type = Specifiers::take_from(rest);
        const Declarator declarator = Declarator::of(rest);
        const std::string& name = declarator.name;
        declare(type, declarator);
        if (!declarator.is_pointer) {
            own += source_of(parameter) + ", ";
            continue;
        }
        const std::string start = "pinion_start_" + name;
        const std::string bytes = "pinion_bytes_" + name;
        own += fmt::format("{} {}, ", source_of(parameter.first(parameter.size() - 1)), start);
        sizes += fmt::format("ulong {}, ", bytes);
        pointers += fmt::format("pinion_{} {} = {};\n", type.space, name,
                                accesses_.pointer_to(name, type, start, bytes));
    }
    const std::string code = statements(body);

    std::string spares;
    std::string state = "pinion_failure";
    for (const std::string space : {"local", "private"}) {
        const bool is_needed = accesses_.needs_spare(space);
        spares += is_needed ? fmt::format("{0} long16 pinion_{0}_spare;\n", space) : "";
        state += is_needed ? fmt::format(", &pinion_{}_spare", space) : ", 0";
    }
    return {own + sizes + "global pinion_Failure* pinion_failure",
            fmt::format("{}pinion_State pinion_item = {{{}, 0}};\n"
                        "pinion_State* const pinion_state = &pinion_item;\n{}{}",
                        spares, state, pointers, code)};
}

void Rewriter::declare(const Specifiers& type, const Declarator& declarator) {
    Symbol::Kind kind = type.is_typedef ? Symbol::Kind::type : Symbol::Kind::variable;
    if (declarator.is_pointer) {
        kind = Symbol::Kind::pointer;
        steering_.add_memory(declarator.name);
    }
    symbols_.add(declarator.name, {kind, type, declarator.rank});
}

// With `is_constant`, the compiler works the initial values out, so they need no checks.
std::string Rewriter::declaration(Tokens tokens, bool is_constant) {
    Tokens rest = tokens;
    const Specifiers type = Specifiers::take_from(rest);
    bool of_pointers = peek(rest) == "*";
    const auto head = [&] { return of_pointers ? "pinion_" + type.space : source_of(type.tokens); };
    std::string code = head();
    std::string_view separator = " ";
    for (const Tokens piece : split_at(rest, ",")) {
        const Declarator declarator = Declarator::of(piece);
        const Tokens value = declarator.initializer;
        if (type.is_typedef && (declarator.is_pointer || declarator.rank > 0)) {
            refuse_form(tokens, "a typedef of a pointer or an array");
        }
        if (declarator.is_pointer && value.empty()) {
            refuse_form(tokens, "a pointer that is declared with no value");
        }
        // Pointers have another type now, so they need a declaration of their own.
        const bool changes_type = declarator.is_pointer != of_pointers;
        of_pointers = declarator.is_pointer;
        code += changes_type ? "; " + head() + ' ' : std::string(separator);
        separator = ", ";
        if (of_pointers) {
            code += declarator.name + " = " + accesses_.whole_pointer(value, type);
        } else if (is_constant || type.is_typedef) {
            code += source_of(piece);
        } else if (value.empty() && declarator.rank == 0 && type.is_private_number()) {
            // A compiler may take a value that was never set to pass any check.
            code += source_of(piece) + " = 0";
        } else if (value.empty()) {
            code += source_of(piece);
            steering_.add_memory(declarator.name);
        } else {
            code += source_of(declarator.tokens) + " = " + accesses_.whole_expression(value);
            steering_.add_source(declarator.name, value);
        }
        declare(type, declarator);
    }
    return code;
}

std::string Rewriter::statements(Tokens tokens) {
    std::string code;
    while (!tokens.empty()) {
        code += statement(tokens);
    }
    return code;
}

std::string Rewriter::statement(Tokens& tokens) {
    check_stack();
    std::string code;
    // Labels, and what speaks to the compiler, as before a loop that is to be unrolled.
    for (;;) {
        const Token& first = peek(tokens);
        if (first.is_directive() || first == "else") {
            code += take(tokens)[0].text + ' ';
        } else if (first == "case" || (first.is_name() && peek(tokens, 1) == ":")) {
            code += source_of(take(tokens, find_outside(tokens, ":") + 1));
        } else if (first.is_one_of({"_Pragma", "__attribute__"})) {
            code += source_of(take(tokens, 1 + group_length(tokens.subspan(1)))) + ' ';
        } else {
            break;
        }
    }
    if (tokens.empty()) {
        return code;
    }

    const Token& first = tokens[0];
    code += line_mark(first);
    if (first == "{") {
        symbols_.open_scope();
        code += '{' + statements(take_group(tokens)) + '}';
        symbols_.close_scope();
    } else if (first == "for") {
        code += for_loop(tokens);
    } else if (first.is_one_of({"if", "switch", "while", "do"})) {
        // The end of a `do` reads as a `while` with an empty statement.
        code += take(tokens)[0].text + ' ';
        if (first != "do") {
            const Tokens test = take_group(tokens);
            code += '(' + (first == "while" ? loop_condition(test) : condition(test)) + ')';
        }
        code += statement(tokens);
        if ((first == "if" && peek(tokens) == "else") || first == "do") {
            code += statement(tokens);
        }
    } else {
        code += simple_statement(take(tokens, find_outside(tokens, ";")));
        code += source_of(take(tokens));
    }
    return code;
}

std::string Rewriter::simple_statement(Tokens tokens) {
    if (peek(tokens) == "goto") {
        return source_of(tokens);
    }
    if (peek(tokens) == "return") {
        steering_.add_source(function_name_, tokens);
        return "return " + accesses_.whole_expression(tokens.subspan(1));
    }
    return symbols_.starts_declaration(tokens) ? declaration(tokens)
                                               : accesses_.whole_expression(tokens);
}

std::string Rewriter::for_loop(Tokens& tokens) {
    take(tokens);
    const Tokens header = take_group(tokens);
    const std::vector<Tokens> clauses = split_at(header, ";");
    if (clauses.size() != 3) {
        refuse_form(header, "a loop without three clauses");
    }
    symbols_.open_scope();
    std::string code = "for (" + simple_statement(clauses[0]) + "; ";
    code += loop_condition(clauses[1]) + "; ";
    code += accesses_.whole_expression(clauses[2]) + ')';
    code += statement(tokens);
    symbols_.close_scope();
    return code;
}

std::string Rewriter::condition(Tokens tokens) {
    steering_.add_steering(tokens);
    return accesses_.whole_expression(tokens);
}

std::string Rewriter::loop_condition(Tokens tokens) {
    const std::string code = tokens.empty() ? "1" : condition(tokens);
    return may_leave_loops_ ? fmt::format("({}) && pinion_is_sound(pinion_state)", code) : code;
}

}  // namespace

CheckedCode add_checks(const KernelCode& code) {
    Macros macros;
    const std::vector<Token> helpers = macros.expand(tokens_of(code.helpers, "helpers"));
    const std::vector<Token> parameters = macros.expand(tokens_of(code.parameters, "parameters"));
    const std::vector<Token> body = macros.expand(tokens_of(code.body, "body"));
    for (const Tokens part : {Tokens(helpers), Tokens(parameters), Tokens(body)}) {
        refuse_reserved_words(part);
    }

    // A work-item that left a loop early could miss a barrier that the others reach.
    Rewriter rewriter(!macros.hides_code() && !waits_for_others(helpers) &&
                      !waits_for_others(body));
    CheckedCode checked;
    checked.code.helpers = rewriter.helpers(helpers);
    std::tie(checked.code.parameters, checked.code.body) = rewriter.kernel(parameters, body);
    checked.arrays = rewriter.accesses().arrays();
    if (!macros.hides_code()) {
        checked.steering = rewriter.steering().names();
    }
    return checked;
}

}  // namespace pinion::tcl::opencl
