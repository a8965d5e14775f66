#pragma once

#include <string>

#include "array/array.hpp"

namespace pinion {

/// Rows by columns, and unless it is grey, by marked channels. The content tells the format.
Array read_image(const std::string& path);

/// The extension tells the format. The file takes its name only when it is whole.
void write_image(const std::string& path, const Array& image);

}  // namespace pinion
