#pragma once

// OpenCL C source as tokens, and the ways to take a run of them apart.

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pinion::tcl::opencl {

struct Token {
    std::string text;
    /// The piece of source that it is in, such as "body".
    std::string_view part;
    int line = 1;
    bool starts_line = false;
    bool follows_space = false;

    bool is_name() const;
    bool is_assignment() const;
    /// A whole line for the preprocessor, as `Macros` leaves it.
    bool is_directive() const { return text.starts_with('\n'); }

    bool operator==(std::string_view other) const { return text == other; }
    bool is_one_of(std::initializer_list<std::string_view> others) const {
        return std::find(others.begin(), others.end(), text) != others.end();
    }
    bool opens() const { return is_one_of({"(", "[", "{"}); }
    bool closes() const { return is_one_of({")", "]", "}"}); }
};

using Tokens = std::span<const Token>;

/// Leaves out comments. `part` must outlive the tokens.
std::vector<Token> tokens_of(std::string_view source, std::string_view part = {});

/// The tokens as source again, with a space between each two.
std::string source_of(Tokens tokens);

/// The same, with spaces only where they were written.
std::string spelling_of(Tokens tokens);

/// The token at `index`, or past the end an empty one.
const Token& peek(Tokens tokens, std::size_t index = 0);

/// Removes the first `count` tokens, or all if there are fewer, and gives them.
Tokens take(Tokens& tokens, std::size_t count = 1);

/// The length of the first token, or if that opens a bracket, of all that runs to its partner.
std::size_t group_length(Tokens tokens);

/// Removes a pair of brackets from the front, and gives what was between them.
Tokens take_group(Tokens& tokens);

/// Where `text` first is outside all brackets; or the number of tokens.
std::size_t find_outside(Tokens tokens, std::string_view text);

/// The pieces between the separators that are outside all brackets. No tokens make no piece.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator);

/// Throws `PINION KERNEL UNCHECKABLE`, for the `form` that the tokens are an instance of.
[[noreturn]] void refuse_form(Tokens tokens, std::string_view form);

}  // namespace pinion::tcl::opencl
