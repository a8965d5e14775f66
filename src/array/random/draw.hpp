#pragma once

// Single random numbers, for code that draws them as it goes.

#include "array/operations/operation.hpp"
#include "runtime/kernel.hpp"

namespace pinion {

/// A draw takes three int64 operands: a key, a block, and a choice. For a real the choice says
/// which of the block's numbers it is. An integer is from 0 to below the choice, where 0 stands for
/// 2^64.
enum class Draw : std::uint8_t { uniform, normal, integer };

constexpr std::int64_t draws_per_block(DType real) {
    return static_cast<std::int64_t>(16 / size_of(real));
}

HostLoop draw_loop(Draw draw, DType type);

/// Adds the functions of draw.cl for `real`, which is float32 if only integers are drawn.
void define_draws(Defines& defines, DType real);

/// The name of one of those.
std::string draw_function(Draw draw, DType real);

/// A place in the stream of one key.
struct RandomStream {
    std::uint64_t key;
    std::uint64_t next_block;
};

RandomStream& thread_stream();

}  // namespace pinion
