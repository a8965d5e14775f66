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
    /// Whether two names differ at most in letter case, which takes the caller's Unicode tables.
    bool (*same_name)(const std::string& a, const std::string& b) = nullptr;
};

/// Rows by columns, or a vector for one column.
Array read_csv(std::string_view text, DType type, const CsvOptions& options);

/// Writes each number in the fewest digits that read back as the same value.
void write_csv(AtomicFile& file, const Array& array, const CsvOptions& options);

}  // namespace pinion
