#pragma once

// Between Tcl values and the bytes of OpenCL's types. All of this runs on the host, so that a
// script which uses only `opencl` never opens the device of Pinion's arrays.

#include "array/core/array.hpp"
#include "tcl/opencl/memory/element_type.hpp"

namespace pinion::tcl::opencl {

/// How a script gives or wants elements.
enum class Form : std::uint8_t {
    /// An array or nested lists; for structs, a list of dicts.
    array,
    bytes,
    /// An array that stays on the device.
    resident,
};

/// Reads the value of an option `-as`, which may be null.
Form form_of(Tcl_Obj* word, Form usual, bool may_be_resident = false);

/// Writes one element: a number, a list for a vector, or a dict for a struct. A number that does
/// not fit is an error. `bytes` must be aligned for a double, and starts as zeros.
void pack(Tcl_Obj* value, const ElementType& type, std::byte* bytes);
std::vector<std::byte> packed(Tcl_Obj* value, const ElementType& type);

/// Whether the array's own bytes, in row-major order, are a whole number of elements of `type`.
bool has_bytes_of(const Array& array, const ElementType& type);

/// A dense array whose bytes are the elements that `value` gives. It is `value`'s own array,
/// wherever that lives, if nothing has to be converted. Errors start with `call`.
Array encode(Tcl_Obj* value, const ElementType& type, Form form, std::string_view call);

/// Throws unless encoded elements are as many as `wanted`.
void require_length(const Array& encoded, const ElementType& type, Form form, std::size_t wanted,
                    std::string_view call);

/// An array to receive the bytes of the elements of `shape`. It refuses a size that `form`
/// cannot hold.
Array receptacle(const ElementType& type, Shape shape, Form form);

/// The value of a receptacle that has been filled.
Obj decode(const Array& received, const ElementType& type, Form form);

/// The outcome of a command that fills a receptacle.
inline auto decoding(const Array& received, const ElementType& type, Form form) {
    return [=](Tcl_Interp* /*interp*/) { return decode(received, type, form); };
}

}  // namespace pinion::tcl::opencl
