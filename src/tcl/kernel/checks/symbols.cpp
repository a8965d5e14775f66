#include "tcl/kernel/checks/symbols.hpp"

#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {
namespace {

/// Most keywords may also be written as `__global` or `__restrict__`.
std::string_view keyword_of(const Token& token) {
    std::string_view word = token.text;
    if (word.starts_with("__")) {
        word.remove_prefix(2);
        word.remove_suffix(word.ends_with("__") ? 2 : 0);
    }
    return word;
}

bool is_keyword_among(const Token& token, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), keyword_of(token)) != words.end();
}

bool is_space(const Token& token) {
    return is_keyword_among(token, {"global", "constant", "local", "private"});
}

bool is_qualifier(const Token& token) {
    return is_space(token) || is_keyword_among(token, {"const", "volatile", "restrict", "static",
                                                       "inline", "extern", "typedef", "kernel"});
}

bool is_tag(const Token& token) {
    return token.is_one_of({"struct", "union", "enum"});
}

bool is_type_word(const Token& token) {
    return token.is_one_of({"void", "bool", "signed", "unsigned", "size_t", "ptrdiff_t", "intptr_t",
                            "uintptr_t", "event_t", "sampler_t"}) ||
           (token.is_name() && find_builtin_type(token.text));
}

bool skip_attributes(Tokens& tokens) {
    const std::size_t before = tokens.size();
    while (peek(tokens) == "__attribute__") {
        take(tokens);
        take_group(tokens);
    }
    return tokens.size() < before;
}

/// Removes `struct Name {...}`, of which the name or the members may be missing, and gives the
/// type.
std::string take_tagged_type(Tokens& tokens) {
    std::string type = take(tokens)[0].text;
    const bool has_members = type != "enum";
    skip_attributes(tokens);
    if (peek(tokens).is_name()) {
        type += ' ' + take(tokens)[0].text;
    }
    if (peek(tokens) != "{") {
        return type;
    }
    const Tokens members = take_group(tokens);
    for (Tokens rest = members; has_members && !rest.empty();) {
        if (rest[0] == "*") {
            refuse_form(members, "a pointer in a struct");
        }
        take(rest, rest[0] == "[" ? group_length(rest) : 1);
    }
    return type;
}

}  // namespace

Specifiers Specifiers::take_from(Tokens& tokens) {
    Specifiers specifiers;
    const Tokens all = tokens;
    while (peek(tokens).is_name()) {
        const Token& word = tokens[0];
        const Token& next = peek(tokens, 1);
        const bool precedes_declarator = next == "*" || (next.is_name() && next != "__attribute__");
        if (skip_attributes(tokens)) {
            continue;
        }
        if (is_tag(word)) {
            specifiers.base = take_tagged_type(tokens);
            continue;
        }
        if (is_qualifier(word)) {
            specifiers.space = is_space(word) ? keyword_of(word) : specifiers.space;
            specifiers.is_typedef = specifiers.is_typedef || word == "typedef";
            specifiers.is_volatile = specifiers.is_volatile || keyword_of(word) == "volatile";
        } else if (is_type_word(word) || specifiers.base.empty() || precedes_declarator) {
            specifiers.base.append(specifiers.base.empty() ? "" : " ").append(word.text);
        } else {
            break;
        }
        take(tokens);
    }
    specifiers.tokens = all.first(all.size() - tokens.size());
    return specifiers;
}

bool Specifiers::is_private_number() const {
    return space == "private" &&
           (find_builtin_type(base) || base == "size_t" || base.starts_with("unsigned"));
}

Declarator Declarator::of(Tokens tokens) {
    Declarator declarator{.tokens = take(tokens, find_outside(tokens, "="))};
    take(tokens);
    declarator.initializer = tokens;

    Tokens rest = declarator.tokens;
    declarator.is_pointer = peek(rest) == "*" && !take(rest).empty();
    while (is_qualifier(peek(rest))) {
        take(rest);
    }
    skip_attributes(rest);
    if (peek(rest).is_name()) {
        declarator.name = take(rest)[0].text;
    }
    for (; peek(rest) == "["; ++declarator.rank) {
        take_group(rest);
    }
    skip_attributes(rest);
    if (!rest.empty() || (declarator.is_pointer && declarator.rank > 0)) {
        refuse_form(declarator.tokens,
                    "a declaration that is not of a variable, an array or a "
                    "plain pointer");
    }
    return declarator;
}

const Symbol* Symbols::find(const Token& name) const {
    for (std::size_t i = scopes_.size(); i-- > 0;) {
        if (const auto found = scopes_[i].find(name.text); found != scopes_[i].end()) {
            return &found->second;
        }
    }
    return nullptr;
}

const Symbol* Symbols::find(const Token& name, Symbol::Kind kind) const {
    const Symbol* symbol = find(name);
    return symbol != nullptr && symbol->kind == kind ? symbol : nullptr;
}

bool Symbols::starts_type(const Token& token) const {
    return is_qualifier(token) || is_tag(token) || is_type_word(token) ||
           token == "__attribute__" || find(token, Symbol::Kind::type) != nullptr;
}

// A type from a header, or from a macro under #if, shows only by what follows it.
bool Symbols::starts_declaration(Tokens tokens) const {
    const Token& first = peek(tokens);
    const bool is_unknown = first.is_name() && find(first) == nullptr;
    return starts_type(first) ||
           (is_unknown && (peek(tokens, 1).is_name() || peek(tokens, 1) == "*"));
}

bool Symbols::starts_cast(Tokens tokens) const {
    return peek(tokens) == "(" && starts_type(peek(tokens, 1));
}

std::size_t Symbols::operand_length(Tokens tokens) const {
    Tokens rest = tokens;
    for (;;) {
        const bool is_measure = peek(rest).is_one_of({"sizeof", "vec_step"});
        if (is_measure && peek(rest, 1) == "(") {
            take(rest);
            take_group(rest);
            return tokens.size() - rest.size();
        }
        if (starts_cast(rest)) {
            take_group(rest);
        } else if (is_measure || peek(rest).is_one_of({"*", "&", "+", "-", "!", "~", "++", "--"})) {
            take(rest);
        } else {
            break;
        }
    }
    take(rest, rest.empty() ? 0 : group_length(rest));
    while (peek(rest).is_one_of({"[", "(", ".", "->", "++", "--"})) {
        take(rest, rest[0].is_one_of({".", "->"}) ? 2 : group_length(rest));
    }
    return tokens.size() - rest.size();
}

}  // namespace pinion::tcl::opencl
