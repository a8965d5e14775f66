#pragma once

// The arguments of the functions that read and write CSV.

#include "io/csv/csv.hpp"
#include "lang/run/value.hpp"

namespace pinion::tcl {

using OptionalText = std::optional<std::string>;

CsvOptions csv_options(const Value& columns, const OptionalText& separator,
                       const OptionalText& decimal);

/// Adds those that tell where the data is.
void choose_rows(CsvOptions& options, std::int64_t skip, std::optional<std::int64_t> rows,
                 const OptionalText& empty_rows);

/// `header` is a boolean, or the number of its lines.
void choose_header(CsvOptions& options, const Value& header);

ColumnOptions column_options(const Value& types, const OptionalText& date_order,
                             const Value& missing);

}  // namespace pinion::tcl
