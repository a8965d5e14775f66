#pragma once

// The files, and the parts of them, that a function's arguments name.

#include <string>
#include <vector>

#include "io/cutout.hpp"

namespace pinion::tcl {

std::string native_path(const std::string& path);

inline Cutout cutout_from(const std::optional<Dims>& start, const std::optional<Dims>& count) {
    return {start.value_or(Dims()), count.value_or(Dims())};
}

/// The files in a folder and in those below it, but for hidden ones, with runs of digits ordered as
/// numbers. The paths are the system's.
std::vector<std::string> files_under(const std::string& folder);

/// The Tcl paths of the files that fit a pattern, with runs of digits ordered as numbers. Only its
/// last component is a pattern: a glob, or a name with `%d` or `%03d` in place of a number, which
/// must then rise in equal steps. No match is an error.
std::vector<std::string> find_series(const std::string& pattern);

}  // namespace pinion::tcl
