#pragma once

#include "io/csv/csv.hpp"
#include "io/csv/rows.hpp"

namespace pinion::csv {

/// Where a table lies in its text.
struct Outline {
    char separator = ',';
    /// How many lines at the top are skipped without a look at what they hold.
    std::int64_t skip = 0;
    /// The data is on the lines after this one.
    std::int64_t last_header_line = 0;
    std::size_t width = 0;
    /// More than `width` where rows end in separators.
    std::size_t padded_width = 0;
    /// Empty without a header.
    std::vector<std::string> names;
    bool are_names_quoted = false;
    /// Whether the header is sure enough to show a table without any rows.
    bool may_be_empty = false;
    /// The columns to read, in order.
    std::vector<std::size_t> columns;
    /// In a typed table, those whose cells are mostly numbers or dates.
    std::vector<std::size_t> value_columns;

    /// Whether the row has a cell for each column, and nothing beyond them.
    bool fits(const Row& row) const;

    /// As in `line 3, column 5 ("latitude")`, for messages.
    std::string place(std::int64_t line, std::size_t column) const;
    std::string place(const Row& row, std::size_t column) const { return place(row.line, column); }
};

/// The whole text of a table that has no header and no elements.
std::string empty_table_note(std::int64_t rows, std::int64_t columns);

/// The rows and columns, if the text is such a note.
std::optional<Shape> noted_shape(std::string_view text);

Outline find_outline(std::string_view text, const CsvOptions& options);

}  // namespace pinion::csv
