#pragma once

// Units of length and time, which each format spells in its own way.

#include <optional>
#include <string>
#include <string_view>

namespace pinion {

/// Pinion's spelling, such as "um" for "micron". Empty for "pixel"; an unknown unit stays as it is.
std::string usual_unit(std::string_view unit);

/// A length or a time in another unit; nothing if they differ and either is unknown.
std::optional<double> in_unit(double value, std::string_view from, std::string_view to);

}  // namespace pinion
