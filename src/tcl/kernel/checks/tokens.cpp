#include "tcl/kernel/checks/tokens.hpp"

#include "base/error.hpp"

namespace pinion::tcl::opencl {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Compilers take letters beyond ASCII too.
bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) > 127;
}

/// The length through the first `end` that no backslash escapes, looking from the second character.
std::size_t length_to_unescaped(std::string_view source, char end) {
    std::size_t length = 1;
    while (length < source.size() && source[length] != end && source[length] != '\n') {
        length += source[length] == '\\' ? 2U : 1U;
    }
    return std::min(length + 1, source.size());
}

/// The length of the white space, comment or joined line at the start; or 0.
std::size_t blank_length(std::string_view source) {
    if (source.starts_with("//")) {
        return length_to_unescaped(source, '\n');
    }
    if (source.starts_with("/*")) {
        const std::size_t end = source.find("*/", 2);
        return end == std::string_view::npos ? source.size() : end + 2;
    }
    if (source.starts_with("\\\n")) {
        return 2;
    }
    return static_cast<unsigned char>(source[0]) <= ' ' ? 1 : 0;
}

std::size_t word_length(std::string_view source, bool is_number) {
    std::size_t length = 1;
    for (; length < source.size(); ++length) {
        const char c = source[length];
        const bool follows_exponent =
            std::string_view("eEpP").find(source[length - 1]) != std::string_view::npos;
        const bool is_of_number = c == '.' || (follows_exponent && (c == '+' || c == '-'));
        if (!is_letter(c) && !is_digit(c) && !(is_number && is_of_number)) {
            break;
        }
    }
    return length;
}

std::size_t token_length(std::string_view source) {
    const char first = source[0];
    if (first == '"' || first == '\'') {
        return length_to_unescaped(source, first);
    }
    const bool is_number =
        is_digit(first) || (first == '.' && source.size() > 1 && is_digit(source[1]));
    if (is_number || is_letter(first)) {
        return word_length(source, is_number);
    }
    for (const std::string_view sign :
         {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
          "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"}) {
        if (source.starts_with(sign)) {
            return sign.size();
        }
    }
    return 1;
}

}  // namespace

bool Token::is_name() const {
    return !text.empty() && is_letter(text[0]);
}

bool Token::is_assignment() const {
    return is_one_of({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}

std::vector<Token> tokens_of(std::string_view source, std::string_view part) {
    std::vector<Token> tokens;
    Token next{.part = part, .starts_line = true};
    while (!source.empty()) {
        const std::size_t blank = blank_length(source);
        const std::string_view text = source.substr(0, blank > 0 ? blank : token_length(source));
        if (blank == 0) {
            tokens.emplace_back(next).text = text;
            next.starts_line = false;
        } else if (text == "\n" || text.starts_with("//")) {
            next.starts_line = true;
        }
        next.follows_space = blank > 0;
        next.line += static_cast<int>(std::count(text.begin(), text.end(), '\n'));
        source.remove_prefix(text.size());
    }
    return tokens;
}

std::string source_of(Tokens tokens) {
    std::string source;
    for (const Token& token : tokens) {
        source.append(source.empty() ? "" : " ").append(token.text);
    }
    return source;
}

std::string spelling_of(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    }
    return text;
}

const Token& peek(Tokens tokens, std::size_t index) {
    static const Token none;
    return index < tokens.size() ? tokens[index] : none;
}

Tokens take(Tokens& tokens, std::size_t count) {
    const Tokens taken = tokens.first(std::min(count, tokens.size()));
    tokens = tokens.subspan(taken.size());
    return taken;
}

std::size_t group_length(Tokens tokens) {
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth += int{tokens[i].opens()} - int{tokens[i].closes()};
        if (depth == 0) {
            return i + 1;
        }
        if (depth < 0) {
            break;
        }
    }
    refuse_form(tokens, "brackets that do not pair");
}

Tokens take_group(Tokens& tokens) {
    if (!peek(tokens).opens()) {
        refuse_form(tokens, "a missing bracket");
    }
    const Tokens group = take(tokens, group_length(tokens));
    return group.subspan(1, group.size() - 2);
}

std::size_t find_outside(Tokens tokens, std::string_view text) {
    std::size_t at = 0;
    while (at < tokens.size() && tokens[at] != text) {
        at += group_length(tokens.subspan(at));
    }
    return at;
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
    std::vector<Tokens> pieces;
    for (bool more = !tokens.empty(); more; more = !take(tokens).empty()) {
        pieces.push_back(take(tokens, find_outside(tokens, separator)));
    }
    return pieces;
}

void refuse_form(Tokens tokens, std::string_view form) {
    if (tokens.empty()) {
        throw Error({"KERNEL", "UNCHECKABLE"}, "it has {}", form);
    }
    throw Error({"KERNEL", "UNCHECKABLE"}, "line {} of the {} has {}: {}", tokens[0].line,
                tokens[0].part, form, quote(spelling_of(tokens)));
}

}  // namespace pinion::tcl::opencl
