#pragma once

// Random numbers from Philox 4x32-10, a generator that turns a key and a counter into a block of
// 128 bits. Each element depends only on its place in the stream, so the host and every device give
// the same values however they divide the work. Each thread has its own stream.

#include "array/core/array.hpp"

namespace pinion {

/// Restarts the stream. Until this is called, its key comes from the operating system.
void seed_random(std::uint64_t seed);

/// Uniform in [0, 1). `type` is float32 or float64.
Array random_uniform(const Shape& shape, DType type);

/// Normal, with mean 0 and variance 1. `type` is float32 or float64.
Array random_normal(const Shape& shape, DType type);

/// Uniform from `low` to `high`, both included. `type` is an integer type that holds them.
Array random_integers(std::int64_t low, std::int64_t high, const Shape& shape, DType type);

}  // namespace pinion
