#pragma once

#include "runtime/pool.hpp"

namespace pinion {

/// Host memory for an array, aligned for any OpenCL type. It is pooled, because fresh pages fill
/// several times slower than used ones.
Block allocate_host(std::size_t bytes);

/// From now on, this thread's large host blocks are pinned for `context`, which makes its transfers
/// several times faster. Does nothing if `device` shares the host's memory. Each context keeps its
/// own pool, so this is cheap enough to call before every transfer.
void pin_host_memory(cl_context context, cl_device_id device);

/// Lets go of a context that is no longer used. Blocks in use stay valid.
void unpin_host_memory(cl_context context) noexcept;

/// Releases this thread's unused host blocks.
void trim_host_memory();

/// Ends this thread's pooling and pinning. Blocks in use stay valid.
void close_host_memory();

}  // namespace pinion
