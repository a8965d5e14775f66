#pragma once

// Whether a table's first row names its columns, when it has numbers in it. The writer asks what
// the reader will, so that what it writes is never in doubt.
//
// `table` is a sample that starts with that row.

#include "io/csv/rows.hpp"

namespace pinion::csv {

/// The columns with numbers in the lower half of the sample, which is clear of any header.
std::vector<std::size_t> numeric_columns(Rows table, std::size_t width);

/// Whether quotes around the cell can only mean that it is text.
bool is_text_in_quotes(std::string_view cell);

/// Whether the row is in quotes, as R and `write_csv` put names, and the numbers below are not.
bool has_quoted_header(Rows table);

/// Whether the row is as likely to be names as data, such as 0,1,2 or region,2023,2024.
bool may_have_header(Rows table);

/// The same as `numeric_columns`, where dates count too.
std::vector<std::size_t> value_columns(Rows table, std::size_t width);

/// The row that names the columns of a table that may hold text, below any titles and settings; or
/// null if the data comes first.
const Row* find_typed_header(Rows table, std::size_t width);

/// Whether the first row has words, such as units, and no values in those of `value_columns`.
bool may_continue_header(Rows table, const std::vector<std::size_t>& columns);

}  // namespace pinion::csv
