#pragma once

// The drivers that OpenCL's loader was told of. It passes over one that fails to load, in silence.

#include <cstddef>
#include <string>

namespace pinion {

/// For each that does not load, a newline, its name and the system's reason.
std::string describe_unloadable_drivers();

/// Prints the same on a terminal, where work would otherwise go to a slower device unnoticed.
void warn_of_unloadable_drivers(std::size_t platforms_found);

}  // namespace pinion
