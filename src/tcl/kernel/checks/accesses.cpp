#include "tcl/kernel/checks/accesses.hpp"

#include "base/error.hpp"
#include "base/system.hpp"
#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {
namespace {

using Kind = Symbol::Kind;

constexpr std::string_view unknown_pointer = "a pointer that is not a name plus or minus an offset";

/// The `n` of `vloadn` or `vstoren`; or 0.
int lanes_moved_by(const Token& function) {
    for (const int lanes : {2, 3, 4, 8, 16}) {
        if (function == fmt::format("vload{}", lanes) ||
            function == fmt::format("vstore{}", lanes)) {
            return lanes;
        }
    }
    return 0;
}

/// Whether an argument of a built-in function points to one element.
bool points_to_element(const Token& function, std::size_t argument, std::size_t count) {
    if (function.text.starts_with("atomic_") || function.text.starts_with("atom_")) {
        return argument == 0;
    }
    return argument + 1 == count &&
           function.is_one_of({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"});
}

bool is_parenthesized(Tokens tokens) {
    return peek(tokens) == "(" && group_length(tokens) == tokens.size();
}

/// Where the last token or bracket is that no bracket holds.
std::size_t last_group_start(Tokens tokens) {
    std::size_t start = 0;
    for (std::size_t at = 0; at < tokens.size(); at += group_length(tokens.subspan(at))) {
        start = at;
    }
    return start;
}

}  // namespace

std::string argument_name(const std::string& function, std::size_t index) {
    return fmt::format("{} {}", function, index);
}

std::string Accesses::whole_expression(Tokens tokens) {
    std::string code = expression(tokens);
    steering_.add_effects(tokens);
    return code;
}

std::string Accesses::whole_pointer(Tokens tokens, const Specifiers& type) {
    std::string code = converted(pointer(tokens), type, tokens).code;
    steering_.add_effects(tokens);
    return code;
}

std::string Accesses::pointer_to(const std::string& name, const Specifiers& type,
                                 std::string_view start, std::string_view bytes) {
    steering_.add_memory(name);
    return fmt::format("pinion_{0}_to(({0} const char*){1}, {2} / sizeof({3}), {4})", type.space,
                       start, bytes, type.base, number_of(name));
}

std::size_t Accesses::number_of(const std::string& array) {
    const auto at = static_cast<std::size_t>(std::find(arrays_.begin(), arrays_.end(), array) -
                                             arrays_.begin());
    if (at == arrays_.size()) {
        arrays_.push_back(array);
    }
    return at + 1;
}

std::string Accesses::expression(Tokens tokens) {
    std::string code;
    bool follows_operand = false;
    while (!tokens.empty()) {
        const Token& first = tokens[0];
        const bool is_binary = follows_operand && first.is_one_of({"*", "&", "+", "-"});
        const bool is_infix = is_binary || first.is_assignment() ||
                              first.is_one_of({",", "?", ":", "/", "%", "^", "|", "<<", ">>", "<",
                                               ">", "<=", ">=", "==", "!=", "&&", "||"});
        if (first.is_directive()) {
            code += take(tokens)[0].text;
            continue;
        }
        if (is_infix || first == ".") {
            // A dot here names a member in an initializer.
            code += source_of(take(tokens, is_infix ? 1 : 2));
        } else if (symbols_.find(first, Kind::pointer) != nullptr &&
                   peek(tokens, 1).is_one_of({"=", "+=", "-="})) {
            code += pointer_assignment(take(tokens, find_outside(tokens, ",")));
        } else {
            code += operand(take(tokens, symbols_.operand_length(tokens)));
        }
        code += ' ';
        follows_operand = !is_infix;
    }
    return code;
}

std::string Accesses::pointer_assignment(Tokens tokens) {
    const Tokens value = tokens.subspan(2);
    if (tokens[1] != "=") {
        return fmt::format("{}.pinion_offset {} {}", tokens[0].text, tokens[1].text, index(value));
    }
    const Specifiers& type = symbols_.find(tokens[0], Kind::pointer)->type;
    return fmt::format("{} = {}", tokens[0].text, converted(pointer(value), type, tokens).code);
}

std::string Accesses::operand(Tokens tokens) {
    check_stack();
    if (tokens.empty()) {
        return "";
    }
    const Token& first = tokens[0];
    Tokens rest = tokens.subspan(1);
    if (first == "*") {
        return fmt::format("(*{})", address(pointer_operand(rest)));
    }
    if (first == "&") {
        refuse_form(tokens, "an address that goes to no pointer, helper or known function");
    }
    if (first.is_one_of({"++", "--"}) && rest.size() == 1 &&
        symbols_.find(rest[0], Kind::pointer) != nullptr) {
        return fmt::format("{}{}.pinion_offset", first.text, rest[0].text);
    }
    if (first.is_one_of({"sizeof", "vec_step"}) && symbols_.starts_cast(rest)) {
        return source_of(tokens);
    }
    if (first.is_one_of({"sizeof", "vec_step", "+", "-", "!", "~", "++", "--"})) {
        return first.text + ' ' + operand(rest);
    }
    if (symbols_.starts_cast(tokens)) {
        rest = tokens;
        const Tokens type = take_group(rest);
        if (find_outside(type, "*") < type.size()) {
            refuse_form(tokens, "a cast to a pointer");
        }
        return fmt::format("({}){}", source_of(type), operand(rest));
    }
    return chain(tokens);
}

// A name, a constant or a bracket, and its suffixes.
std::string Accesses::chain(Tokens tokens) {
    Tokens rest = tokens;
    const Tokens head = take(rest, group_length(rest));
    const Token& first = head[0];
    const bool is_pointer = symbols_.find(first, Kind::pointer) != nullptr;

    if (!first.is_name() || is_pointer) {
        if (peek(rest).is_one_of({"[", "->"})) {
            const Pointer target = pointer_operand(head);
            const bool is_arrow = rest[0] == "->";
            const std::string at = is_arrow ? "0" : index(take_group(rest));
            return suffixes(fmt::format("(*{})", address(target, at)),
                            fmt::format("(*({}*)0)", target.type.base), source_of(head), rest);
        }
        if (is_pointer && rest.size() == 1 && rest[0].is_one_of({"++", "--"})) {
            return fmt::format("{}.pinion_offset{}", first.text, rest[0].text);
        }
        if (is_pointer) {
            refuse_form(tokens,
                        "a pointer that is compared, or passed to a function that "
                        "is neither a helper nor known");
        }
        if (first.is_one_of({";", "["})) {
            refuse_form(tokens, "a statement or a designator in an expression");
        }
    }
    std::string code = first.text;
    if (first.opens()) {
        code += expression(head.subspan(1, head.size() - 2)) + head.back().text;
    } else if (first.is_name() && peek(rest) == "(") {
        code = call(first, take_group(rest));
    }
    return suffixes(code, code, first.opens() ? source_of(head) : first.text, rest);
}

// No variable or member here is a pointer, so the compiler knows the length of whatever is indexed.
// `specimen` has the type of `code`, for `sizeof`.
std::string Accesses::suffixes(std::string code, std::string specimen, const std::string& name,
                               Tokens tokens) {
    std::string array = name;
    while (!tokens.empty()) {
        if (tokens[0] == "[") {
            code +=
                fmt::format("[pinion_within(pinion_state, {0}, sizeof({1}) / sizeof({1}[0]), {2})]",
                            index(take_group(tokens)), specimen, number_of(array));
            specimen += "[0]";
            array += "[]";
        } else if (tokens[0] == "(") {
            code += '(' + expression(take_group(tokens)) + ')';
        } else if (tokens[0].is_one_of({".", "->"})) {
            const std::string member = '.' + peek(take(tokens, 2), 1).text;
            code += member;
            specimen += member;
            array += member;
        } else {
            code += take(tokens)[0].text;
        }
    }
    return code;
}

std::string Accesses::call(const Token& name, Tokens list) {
    const std::vector<Tokens> arguments = split_at(list, ",");
    const std::size_t count = arguments.size();
    const Symbol* helper = symbols_.find(name, Kind::function);
    const int lanes = helper == nullptr && count >= 2 ? lanes_moved_by(name) : 0;

    std::string code = helper != nullptr ? "pinion_state" : "";
    for (std::size_t i = 0; i < count; ++i) {
        const Tokens argument = arguments[i];
        code += code.empty() ? "" : ", ";
        if (helper != nullptr && i < helper->parameters.size() &&
            helper->parameters[i].kind == Kind::pointer) {
            code += converted(pointer(argument), helper->parameters[i].type, argument).code;
        } else if (helper != nullptr) {
            steering_.add_source(argument_name(name.text, i), argument);
            code += expression(argument);
        } else if (lanes > 0 && i + 2 == count) {
            const std::string first = fmt::format("{} * {}", index(argument), lanes);
            code += "0, " + address(pointer(arguments[++i]), first, lanes);
        } else if (points_to_element(name, i, count)) {
            code += address(pointer(argument));
        } else {
            code += expression(argument);
        }
    }
    return fmt::format("{}({})", name.text, code);
}

// The "| 0" keeps a real index the compiler's error that it is.
std::string Accesses::index(Tokens tokens) {
    steering_.add_steering(tokens);
    return fmt::format("(ulong)(({}) | 0)", expression(tokens));
}

std::string Accesses::address(const Pointer& pointer, std::string_view index, int count) {
    const Specifiers& type = pointer.type;
    spaces_.insert(type.space);
    return fmt::format("({}*)pinion_{}_at(pinion_state, {}, {}, {}, pinion_size({}))",
                       type.pointee(), type.space, pointer.code, index, count, type.base);
}

Accesses::Pointer Accesses::pointer(Tokens tokens) {
    if (find_outside(tokens, "?") < tokens.size()) {
        return chosen_pointer(tokens);
    }
    Tokens offset = tokens;
    const Tokens head = take(offset, symbols_.operand_length(offset));
    if (offset.empty()) {
        return pointer_operand(head);
    }
    if (!offset[0].is_one_of({"+", "-"})) {
        refuse_form(tokens, unknown_pointer);
    }
    // Each term is added in 64 bits, as it would be to an address.
    std::vector<Token> sum{{.text = "0UL"}};
    sum.insert(sum.end(), offset.begin(), offset.end());
    const Pointer start = pointer_operand(head);
    return moved(start, index(sum));
}

Accesses::Pointer Accesses::chosen_pointer(Tokens tokens) {
    Tokens rest = tokens;
    const std::string condition = expression(take(rest, find_outside(rest, "?")));
    take(rest);
    const Pointer first = pointer(take(rest, find_outside(rest, ":")));
    take(rest);
    const Pointer second = converted(pointer(rest), first.type, tokens);
    return {fmt::format("({} ? {} : {})", condition, first.code, second.code), first.type};
}

Accesses::Pointer Accesses::pointer_operand(Tokens tokens) {
    check_stack();
    Tokens rest = tokens;
    if (symbols_.starts_cast(tokens)) {
        Tokens cast = take_group(rest);
        const Specifiers type = Specifiers::take_from(cast);
        if (!Declarator::of(cast).is_pointer) {
            refuse_form(tokens, unknown_pointer);
        }
        return converted(pointer_operand(rest), type, tokens);
    }
    if (is_parenthesized(tokens)) {
        return pointer(take_group(rest));
    }
    if (peek(tokens) == "&") {
        return address_of(tokens.subspan(1));
    }
    const Symbol* symbol = symbols_.find(peek(tokens), Kind::pointer);
    if (symbol != nullptr && tokens.size() == 1) {
        return {tokens[0].text, symbol->type};
    }
    if (symbol != nullptr && tokens.size() == 2 && tokens[1].is_one_of({"++", "--"})) {
        const Pointer after{fmt::format("({}, {})", chain(tokens), tokens[0].text), symbol->type};
        return moved(after, tokens[1] == "++" ? "-1L" : "1");
    }
    return into_variable(tokens, 1);
}

Accesses::Pointer Accesses::address_of(Tokens tokens) {
    while (is_parenthesized(tokens)) {
        tokens = tokens.subspan(1, tokens.size() - 2);
    }
    Tokens last = tokens.subspan(last_group_start(tokens));
    if (peek(last) != "[" || tokens[0].is_one_of({"*", "&"})) {
        return into_variable(tokens, 0);
    }
    const Pointer array = pointer_operand(tokens.first(tokens.size() - last.size()));
    return moved(array, index(take_group(last)));
}

// A declared variable with subscripts for all but `axes_left` of its axes. The pointer may range
// over the whole variable, as `&tile[0][0]` is meant to.
Accesses::Pointer Accesses::into_variable(Tokens tokens, std::size_t axes_left) {
    const Symbol* symbol = symbols_.find(peek(tokens), Kind::variable);
    if (symbol == nullptr) {
        refuse_form(tokens, unknown_pointer);
    }
    Tokens rest = tokens;
    const std::string& name = take(rest)[0].text;
    const Specifiers& type = symbol->type;
    Pointer result{pointer_to(name, type, '&' + name, fmt::format("sizeof({})", name)), type};

    std::size_t axes = axes_left;
    for (std::string specimen = name; peek(rest) == "["; ++axes) {
        specimen += "[0]";
        result = moved(result, fmt::format("{} * (sizeof({}) / sizeof({}))",
                                           index(take_group(rest)), specimen, type.base));
    }
    if (!rest.empty() || axes != symbol->rank) {
        refuse_form(tokens, unknown_pointer);
    }
    return result;
}

Accesses::Pointer Accesses::moved(Pointer pointer, std::string_view distance) {
    pointer.code =
        fmt::format("pinion_{}_plus({}, {})", pointer.type.space, pointer.code, distance);
    return pointer;
}

// Lengths count elements, so their size must stay. The compiler judges the types that are not built
// in.
Accesses::Pointer Accesses::converted(Pointer pointer, const Specifiers& type, Tokens tokens) {
    const std::optional<ElementType> from = find_builtin_type(pointer.type.base);
    const std::optional<ElementType> to = find_builtin_type(type.base);
    if (from && to && from->size() != to->size()) {
        refuse_form(tokens, "a cast of a pointer to elements of another size");
    }
    if (pointer.type.base != type.base) {
        pointer = moved(pointer, fmt::format("pinion_require(sizeof({}) == sizeof({}))",
                                             pointer.type.base, type.base));
    }
    return {std::move(pointer.code), type};
}

}  // namespace pinion::tcl::opencl
