#pragma once

// Tables of numbers as text.

#include <optional>
#include <string>
#include <vector>

#include "array/core/array.hpp"
#include "base/file.hpp"

namespace pinion {

/// What is left out here is found from the text. What the text leaves open is an error.
struct CsvOptions {
    /// For reading, names or positions from 0; none means all. For writing, the header.
    std::vector<std::string> columns;
    /// A space stands for any run of spaces.
    std::optional<char> separator;
    std::optional<char> decimal;
    /// How many lines at the top hold no data.
    std::int64_t skip = 0;
    /// The most rows to read.
    std::optional<std::int64_t> rows;
    /// Whether the table's first row names its columns.
    std::optional<bool> has_header;
    /// Whether a row with nothing in it is one of missing values, and not a gap.
    std::optional<bool> keeps_empty_rows;
    /// Takes the caller's Unicode tables.
    std::string (*lower_case)(std::string name) = nullptr;
};

/// Rows by columns, or a vector for one column. Without `type` it is float64, and a whole number
/// that would be rounded is an error.
Array read_csv(std::string_view text, std::optional<DType> type, const CsvOptions& options);

/// Writes each number in the fewest digits that read back as the same value, and leaves
/// `read_csv` in no doubt about the header or the decimal mark.
void write_csv(AtomicFile& file, const Array& array, const CsvOptions& options);

}  // namespace pinion
