#pragma once

#include "io/csv/csv.hpp"
#include "io/csv/rows.hpp"

namespace pinion::csv {

inline constexpr std::size_t sampled_rows = 1000;
inline constexpr std::size_t sampled_cells = 1 << 21;

/// The rows of the skipped lines and enough after them to show the table's form, without blank
/// ones. The sample ends early at a row that cannot be split, which is for the reader to report.
std::vector<Row> sample_rows(std::string_view text, char separator, std::int64_t skip);

/// The separator that a first line such as "sep=;" declares.
std::optional<char> declared_separator(std::string_view text);

/// The separator under which most of the text reads as numbers; but for a typed table, first that
/// which splits the most rows as it does a header.
char find_separator(std::string_view text, const CsvOptions& options);

}  // namespace pinion::csv
