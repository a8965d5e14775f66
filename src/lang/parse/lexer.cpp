#include "lang/parse/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "base/from_text.hpp"
#include "lang/parse/suggestion.hpp"

namespace pinion {
namespace {

// Longest first.
constexpr std::array<std::string_view, 45> symbols{
    ".**=", ".**", ".+=", ".-=", ".*=", "./=", ".^=", "**=", "**", ".+", ".-", ".*",
    "./",   ".^",  "+=",  "-=",  "*=",  "/=",  "%=",  "^=",  "<=", ">=", "==", "!=",
    "&&",   "||",  "+",   "-",   "*",   "/",   "\\",  "%",   "^",  "<",  ">",  "!",
    "=",    "'",   ",",   ";",   ":",   "(",   ")",   "[",   "]"};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_one_of(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

// Any character beyond ASCII counts as a letter, as it may in a Tcl variable's name.
bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

char unescaped(char after_backslash) {
    switch (after_backslash) {
        case 'n':
            return '\n';
        case 't':
            return '\t';
        default:
            return after_backslash;
    }
}

class Lexer {
public:
    explicit Lexer(std::string_view source) : source_(source) {}

    Token next() {
        skip_blanks();
        const std::size_t start = position_;
        const Token::Type type = scan();
        return {type, source_.substr(start, position_ - start)};
    }

private:
    char peek(std::size_t ahead = 0) const {
        return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
    }

    template <class Predicate>
    void skip_while(Predicate matches) {
        while (position_ < source_.size() && matches(peek())) {
            ++position_;
        }
    }

    void skip_blanks() {
        while (true) {
            skip_while([](char c) { return is_one_of(c, " \t\r\f\v"); });
            if (peek() == '#') {
                skip_while([](char c) { return c != '\n'; });
            }
            if (peek() != '\\' || peek(1) != '\n') {
                return;
            }
            position_ += 2;
        }
    }

    Token::Type scan() {
        if (position_ == source_.size()) {
            return Token::Type::end;
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            scan_number();
            return Token::Type::number;
        }
        if (is_letter(peek()) || (at_qualifier() && !follows_value())) {
            scan_name();
            return Token::Type::name;
        }
        if (peek() == '"') {
            scan_string();
            return Token::Type::string;
        }
        if (is_one_of(peek(), "\n{}")) {
            return source_[position_++] == '\n' ? Token::Type::newline : Token::Type::symbol;
        }
        const std::string_view rest = source_.substr(position_);
        const bool is_foreign = is_one_of(peek(), "<>/") && peek(1) == peek();
        for (const std::string_view symbol : symbols) {
            if (rest.starts_with(symbol) && !is_foreign) {
                position_ += symbol.size();
                return Token::Type::symbol;
            }
        }
        const std::string_view hint = translate_syntax(rest);
        throw syntax_error(source_, rest.data(),
                           fmt::format("unexpected \"{}\"{}{}", rest.substr(0, is_foreign ? 2 : 1),
                                       hint.empty() ? "" : ": ", hint));
    }

    // In `v[::2]` and `v[a::2]` the colons belong to the slice.
    bool at_qualifier() const { return peek() == ':' && peek(1) == ':' && is_letter(peek(2)); }

    // So they do in `v[0::n]` and `v[(a)::n]`, where no name could start.
    bool follows_value() const {
        return position_ > 0 && is_one_of(source_[position_ - 1], "0123456789)]");
    }

    void scan_name() {
        do {
            position_ += at_qualifier() ? 2 : 0;
            skip_while([](char c) { return is_letter(c) || is_digit(c); });
        } while (at_qualifier());
    }

    void scan_number() {
        constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
        if (peek() == '0' && is_one_of(peek(1), "xX") && is_one_of(peek(2), hex_digits)) {
            position_ += 2;
            skip_while([&](char c) { return is_one_of(c, hex_digits); });
            return;
        }
        skip_while(is_digit);
        // In `2.*v` the dot belongs to the operator.
        if (peek() == '.' && !is_one_of(peek(1), "*/^+-")) {
            ++position_;
            skip_while(is_digit);
        }
        const std::size_t sign = is_one_of(peek(1), "+-") ? 1 : 0;
        if (is_one_of(peek(), "eE") && is_digit(peek(1 + sign))) {
            position_ += 1 + sign;
            skip_while(is_digit);
        }
        if (is_one_of(peek(), "iI") && !is_letter(peek(1)) && !is_digit(peek(1))) {
            ++position_;
        }
    }

    void scan_string() {
        const std::size_t start = position_++;
        while (position_ < source_.size() && peek() != '"') {
            position_ += peek() == '\\' ? 2 : 1;
        }
        if (position_ >= source_.size()) {
            throw syntax_error(source_, source_.data() + start, "this string has no closing quote");
        }
        ++position_;
    }

    std::string_view source_;
    std::size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
    Lexer lexer(source);
    std::vector<Token> tokens;
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().type != Token::Type::end);
    return tokens;
}

Scalar parse_number(std::string_view text) {
    const bool is_hex = text.size() > 2 && is_one_of(text[1], "xX");
    const char* const begin = text.data() + (is_hex ? 2 : 0);
    const char* const end = text.data() + text.size();
    std::int64_t integer = 0;
    if (const auto result = std::from_chars(begin, end, integer, is_hex ? 16 : 10);
        result.ptr == end && result.ec == std::errc()) {
        return Scalar(integer);
    }
    double real = 0;
    if (is_hex) {
        real = std::strtod(std::string(text).c_str(), nullptr);
    } else if (from_text(text, real).ec == std::errc::result_out_of_range) {
        const bool is_tiny = text.find('-') != std::string_view::npos;
        real = is_tiny ? 0 : std::numeric_limits<double>::infinity();
    }
    return is_one_of(text.back(), "iI") ? Scalar::complex(0, real) : Scalar(real);
}

std::string parse_string(std::string_view text) {
    std::string value;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        // Any other backslash stays, as in a Windows path.
        if (text[i] == '\\' && is_one_of(text[i + 1], "\\\"nt")) {
            value += unescaped(text[++i]);
        } else {
            value += text[i];
        }
    }
    return value;
}

Error syntax_error(std::string_view source, const char* place, std::string_view problem) {
    constexpr std::size_t shown = 60;
    const std::string_view before =
        source.substr(0, static_cast<std::size_t>(place - source.data()));
    const std::size_t line_start = before.rfind('\n') + 1;
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    const auto characters_from = [&](std::size_t start) {
        return static_cast<std::size_t>(
            std::count_if(source.data() + start, place, starts_character));
    };
    const auto line = 1 + std::count(before.begin(), before.end(), '\n');
    const std::size_t column = 1 + characters_from(line_start);

    std::size_t first = std::max(line_start, before.size() - std::min(before.size(), shown));
    std::size_t last =
        std::min({source.find('\n', before.size()), source.size(), before.size() + shown});
    while (first < before.size() && !starts_character(source[first])) {
        ++first;
    }
    while (last < source.size() && !starts_character(source[last])) {
        ++last;
    }
    std::string excerpt(source.substr(first, last - first));
    std::replace(excerpt.begin(), excerpt.end(), '\t', ' ');
    return Error::with_code(
        {"PINION", "SYNTAX", std::to_string(line), std::to_string(column)},
        fmt::format("syntax error at line {}, column {}: {}\n{}\n{}^", line, column, problem,
                    excerpt, std::string(characters_from(first), ' ')));
}

}  // namespace pinion
