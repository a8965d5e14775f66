#pragma once

#include <string>
#include <vector>

namespace pinion::tcl {

/// The Tcl paths of the files that fit a pattern, with runs of digits ordered as numbers. Only its
/// last component is a pattern: a glob, or a name with `%d` or `%03d` in place of a number, which
/// must then rise in equal steps. No match is an error.
std::vector<std::string> find_series(const std::string& pattern);

}  // namespace pinion::tcl
