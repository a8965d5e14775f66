#pragma once

#include <string>

#include "base/error.hpp"

namespace pinion {

/// The path's extension in lower case, with its dot; empty if it has none.
std::string extension_of(const std::string& path);

/// The same with the extension before it, as in ".ome.tif".
std::string two_extensions_of(const std::string& path);

/// The error for a file name whose extension is none of `known`.
Error unknown_extension(const std::string& path, const std::vector<std::string_view>& known);

}  // namespace pinion
