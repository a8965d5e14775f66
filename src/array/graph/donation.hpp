#pragma once

// Writing a kernel's result over an operand that nothing needs afterwards, so that `a = a + 1`
// takes no second buffer.

#include "array/code/program.hpp"

namespace pinion {

/// For each stream that resolves a storage, another storage whose memory on `device` it may take,
/// or null. The list is empty where none may.
std::vector<Storage*> find_donors(const Program& program, const Device& device);

}  // namespace pinion
