#pragma once

// What keeps the cells of a table text, for its reader and its writer alike.

#include <optional>
#include <string_view>

namespace pinion::csv {

/// In front of a cell, this tells a spreadsheet and the readers here that the rest is text.
inline constexpr char text_mark = '\'';

/// Whether a spreadsheet would run the text as a formula.
bool is_formula(std::string_view text);

/// Whether the cell has the look of a number, but would lose something as one: 007, an address
/// such as 192.168.100.200, or more digits than 64 bits hold.
bool is_identifier(std::string_view cell);

/// For true and false, in any letter case.
std::optional<bool> truth_in(std::string_view cell);

/// Whether the cell can be no number, date, truth value or missing one.
bool is_only_text(std::string_view cell);

/// Whether so few of a column's cells are words that those are more likely faults among its
/// measurements or dates, such as ERR, than a sign that it is text.
constexpr bool are_strays(std::size_t words, std::size_t values) {
    return 3 * words <= values;
}

/// Whether the cell starts with a mark that is no part of its text, as in '=1+1, but not in 'tis.
bool has_text_mark(std::string_view cell);

}  // namespace pinion::csv
