#pragma once

// The parameter list of `pinion::kernel`, which is written in OpenCL C.

#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {

struct DeclaredParameter {
    enum class Role : std::uint8_t { value, input, output, local };

    std::string name;
    ElementType type;
    Role role = Role::value;
};

std::vector<DeclaredParameter> parse_parameters(std::string_view text);

}  // namespace pinion::tcl::opencl
