#pragma once

// Pending numbers: totals and elements that are on a device, and arithmetic on them. The host and a
// device do that arithmetic to the same bits, so whichever needs the number does it.

#include <optional>
#include <vector>

#include "array/graph/node.hpp"

namespace pinion {

/// An array of the host's that is any larger waits for a pending number, since it would take longer
/// to go to the device for it.
inline constexpr std::size_t most_visiting_bytes = std::size_t{1} << 20;

/// Whether the host and every device give the same bits for `operation` in `type`.
bool rounds_alike(const Operation& operation, DType type);

/// The scalar as a plain number, in the widest type of its kind, without waiting for it. Nothing if
/// it is as well to read it now.
std::optional<Array> pending_number(const Array& scalar);

/// The scalar that `pending_number` made this of, as long as it is deferred.
std::optional<Array> before_widening(const Array& number);

/// If `array` is one element, deferred as a little such arithmetic, then the elements that it is
/// computed from and that are not on the host.
std::optional<std::vector<Array>> sources_of_number(const Array& array);

}  // namespace pinion
