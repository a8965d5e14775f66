#pragma once

// The parameters that reconstructions share.

#include "image/geodesic/reconstruct.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
Growth from_value(const Value& value);

/// For a row with `element=` and `connectivity=`. Without either, it is every neighbour.
Window chosen_neighbourhood(const std::optional<Array>& element,
                            std::optional<std::int64_t> connectivity, const Array& image);

}  // namespace pinion
