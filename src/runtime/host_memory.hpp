#pragma once

#include "runtime/pool.hpp"

namespace pinion {

/// Host memory for an array, aligned for any OpenCL type. It is pooled, because fresh pages fill
/// several times slower than used ones.
Block allocate_host(std::size_t bytes);

/// From now on, this thread's large host blocks are pinned, which makes their transfers several
/// times faster. Does nothing if `device` shares the host's memory, or if pinning is already on.
void pin_host_memory(cl_context context, cl_device_id device);

/// Releases this thread's unused host blocks.
void trim_host_memory();

/// Ends this thread's pooling and pinning. Blocks in use stay valid.
void close_host_memory();

}  // namespace pinion
