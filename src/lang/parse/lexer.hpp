#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "array/core/scalar.hpp"
#include "base/error.hpp"

namespace pinion {

struct Token {
    enum class Type : std::uint8_t { number, name, string, symbol, newline, end };

    Type type;
    /// Part of the source; a string includes its quotes.
    std::string_view text;
};

/// The last token is an `end`. Comments and continued lines are gone.
std::vector<Token> tokenize(std::string_view source);

/// The value of a number token.
Scalar parse_number(std::string_view text);

/// The value of a string token.
std::string parse_string(std::string_view text);

/// `PINION SYNTAX`, with the line and column of `place`, which points into `source`.
Error syntax_error(std::string_view source, const char* place, std::string_view problem);

}  // namespace pinion
