#pragma once

#include "runtime/opencl.hpp"

namespace pinion {

/// `clFinish`, on a driver that gets it wrong too.
cl_int finish_queue(cl_command_queue queue) noexcept;

}  // namespace pinion
