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

/// Whether the cell is a number of only digits and a sign.
bool is_whole(std::string_view cell);

/// The decimal mark, if the cell is a number with one and not with the other.
std::optional<char> decimal_shown_by(std::string_view cell);

/// Whether the cell is empty, or has a word such as NA for a missing value.
bool is_missing(std::string_view cell);

/// Whether the cell is what a spreadsheet shows for a failed formula, such as #DIV/0! or #NAME?.
bool is_formula_error(std::string_view cell);

/// Whether the cell is a negative number as accounts have it: (5) or 5-.
bool is_accounting_negative(std::string_view cell);

/// Whether the cell is a word such as Total or Mean, which may head a row below the data.
bool names_a_total(std::string_view cell);

/// Whether the cell is text that could name a column.
inline bool is_label(std::string_view cell) {
    return !is_missing(cell) && !is_number(cell);
}

/// Whether a label could be a number gone wrong, such as "1.5x" or a spreadsheet's "#DIV/0!".
bool is_spoilt_number(std::string_view cell);

/// Whether the cell is a label that can't have been meant as a number.
inline bool is_prose(std::string_view cell) {
    return is_label(cell) && !is_spoilt_number(cell);
}

/// The text without the spaces around it.
std::string_view trim(std::string_view text);

/// Whether the cell is `word`, which is in lower-case ASCII, in any letter case.
bool is_word(std::string_view cell, std::string_view word);

}  // namespace pinion::csv
