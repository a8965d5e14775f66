#pragma once

// What the text of one cell means.

#include <optional>
#include <string>
#include <string_view>

namespace pinion::csv {

/// The number as `std::from_chars` takes it, if the cell is one with `decimal` as its decimal mark.
/// Thousands may be grouped by the other mark, by spaces or by apostrophes.
std::optional<std::string> plain_number(std::string_view cell, char decimal);

/// Whether the cell is a number with either decimal mark.
bool is_number(std::string_view cell);

/// Whether the cell is empty, or has a word such as NA for a missing value.
bool is_missing(std::string_view cell);

/// Whether the cell is what a spreadsheet shows for a failed formula, such as #DIV/0! or #NAME?.
bool is_formula_error(std::string_view cell);

/// Whether the cell is text that could name a column.
inline bool is_label(std::string_view cell) {
    return !is_missing(cell) && !is_number(cell);
}

/// Whether the cell is `word`, which is in lower-case ASCII, in any letter case.
bool is_word(std::string_view cell, std::string_view word);

}  // namespace pinion::csv
