#pragma once

// The order of sorting and searching: rising, with -0.0 equal to 0.0, and every NaN last.

#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// Refuses complex numbers, which have no order. `action` completes "can't ... complex numbers".
void require_order(DType type, std::string_view action);

/// For each element in row-major order, an integer that has its place in the order.
std::vector<std::uint64_t> keys_on_host(const Array& array);

/// The same for one element of an array that is dense on the host.
std::uint64_t key_on_host(const Array& array, std::int64_t position);

/// Adds key.cl, which gives the same integers on a device.
void add_key_defines(Defines& defines, DType type);

/// The least and the greatest element of an array that is not empty, by one pass over it.
std::pair<Scalar, Scalar> least_and_greatest(const Array& array);

}  // namespace pinion
