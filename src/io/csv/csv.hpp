#pragma once

// Tables as text: numbers alone, as one array, or columns that each have their own type.

#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "io/csv/date.hpp"
#include "io/item.hpp"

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
    /// How many further rows of header follow that one.
    std::int64_t more_header_rows = 0;
    /// Whether text and dates are data too. `read_table` sets it.
    bool is_typed = false;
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

/// The types of a column that are not those of an array.
enum class Spelling : std::uint8_t { text, date };
using ColumnType = std::variant<DType, Spelling>;

/// What the cells of a table mean. Here too, what is left out is found from the text.
struct ColumnOptions {
    /// By name or position.
    std::vector<std::pair<std::string, ColumnType>> types;
    std::optional<csv::DateOrder> date_order;
    /// Further words for a missing number or date.
    Texts missing;
};

/// Each column as int64, uint64, float64, `bool` or text, with a date as float64 seconds.
Members read_table(std::string_view text, CsvOptions options, const ColumnOptions& meaning);

/// Writes arrays and texts of one length so that `read_table` gives them back. An array of several
/// axes makes several columns, and those that `dates` names are written as dates. The header has
/// the members' names.
void write_table(AtomicFile& file, const Members& table, const CsvOptions& options,
                 const Texts& dates);

}  // namespace pinion
