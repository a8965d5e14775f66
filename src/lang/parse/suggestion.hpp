#pragma once

#include <string>

#include "lang/functions/function_table.hpp"

namespace pinion {

/// As in `did you mean "grey"?`, for a name that is not in the table. Empty if no name comes close.
std::string suggest_function(const FunctionTable& functions, std::string_view name);

}  // namespace pinion
