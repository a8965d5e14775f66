# Writes the OpenCL C file INPUT, of the folder FAMILY, as the C++ header OUTPUT.
get_filename_component(file_name "${INPUT}" NAME)
string(MAKE_C_IDENTIFIER "${file_name}" identifier)
file(READ "${INPUT}" text)
file(WRITE "${OUTPUT}" "#pragma once

#include \"runtime/kernel.hpp\"

namespace pinion {

inline constexpr KernelSource ${identifier}{
    \"${FAMILY}\", \"${file_name}\", R\"opencl(${text})opencl\"};

}  // namespace pinion
")
