#pragma once

// Short names for the rows of VecTcl's functions.

#include "lang/functions/function.hpp"

namespace pinion {

inline constexpr Origin command = Origin::vectcl_command;
inline constexpr Origin subcommand = Origin::vectcl_subcommand;

}  // namespace pinion
