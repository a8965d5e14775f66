#pragma once

// Arrays in .npy and CSV files.

#include "io/csv/csv.hpp"

namespace pinion {

/// The content tells the format. Without `type`, a table gives float64 and .npy its own type.
Array load_array(const std::string& path, std::optional<DType> type, const CsvOptions& options);

/// The extension tells the format. The file takes its name only when it is whole.
void save_array(const std::string& path, const Array& array, CsvOptions options);

}  // namespace pinion
