#pragma once

// The rows that each file adds to the namespace ::opencl, and to the methods of a queue.

#include "tcl/opencl/handle.hpp"

/// The options of every command of a queue, for the end of its usage.
#define PINION_EVENT_OPTIONS "?-wait events? ?-event boolean?"

namespace pinion::tcl::opencl {

extern const Table device_commands, context_commands, queue_commands, event_commands;
extern const Table buffer_commands, image_commands, sampler_commands, type_commands;
extern const Table program_commands, kernel_commands, gl_commands;

/// These go in ::pinion.
extern const Table array_queue_commands;

extern const Table launch_methods, buffer_transfer_methods, rectangle_methods;
extern const Table image_transfer_methods, map_methods, gl_methods;

}  // namespace pinion::tcl::opencl
