#pragma once

#include <vector>

#include "lang/functions/function.hpp"

namespace pinion {

/// The groups of rows in this folder, in the order that the help lists them.
std::vector<const FunctionGroup*> language_functions();

}  // namespace pinion
