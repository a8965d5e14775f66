#pragma once

// What kernels' parameters are declared as. Drivers need not keep this in a binary, so it travels
// beside every binary that Pinion hands out or caches.

#include <map>
#include <optional>

#include "runtime/opencl.hpp"

namespace pinion::tcl::opencl {

struct Parameter {
    enum class Role : std::uint8_t { value, pointer, local, image, sampler };

    std::string name;
    /// As in "float4*".
    std::string type_name;
    cl_kernel_arg_address_qualifier address = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;

    Role role() const;
    /// The type of the value, or of what the pointer points to.
    std::string_view element_name() const;
    bool is_read_only() const;
};

using Signature = std::vector<Parameter>;

/// Nothing if the driver does not know.
std::optional<Signature> query_signature(cl_kernel kernel);

/// Drivers report a `typedef` of sampler_t as any other value, and PoCL crashes whatever it is
/// given for one. Those that `source` declares get this type name, so that they can be refused.
inline constexpr std::string_view sampler_alias = "typedef sampler_t";
void mark_sampler_aliases(Signature& signature, std::string_view source);

/// A driver's binary, with what the driver may forget.
struct Binary {
    std::string code;
    std::string log;
    std::map<std::string, Signature, std::less<>> signatures;

    std::string serialize() const;
    static Binary parse(std::string_view serialized);
};

}  // namespace pinion::tcl::opencl
