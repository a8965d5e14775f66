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
    /// The columns to read, in order.
    std::vector<std::size_t> columns;

    /// Whether the row has a cell for each column, and nothing beyond them.
    bool fits(const Row& row) const;

    /// As in `line 3, column 5 ("latitude")`, for messages.
    std::string place(const Row& row, std::size_t column) const;
};

Outline find_outline(std::string_view text, const CsvOptions& options);

}  // namespace pinion::csv
