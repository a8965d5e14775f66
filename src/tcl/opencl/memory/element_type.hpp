#pragma once

// The types of buffers' elements and of kernels' parameters, laid out as OpenCL C lays them out.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "array/core/dtype.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl::opencl {

struct Structure;

/// A scalar, a vector of scalars, or a struct.
struct ElementType {
    /// The array type that holds the same bits: uint16 for `half`, and uint8 for a struct.
    DType scalar = DType::uint8;
    std::uint8_t lanes = 1;
    bool is_half = false;
    /// The type word `int` as version 0.7 defined it: it takes the bits of values up to 2^32 - 1,
    /// and reads as int64.
    bool is_loose_int = false;
    std::shared_ptr<const Structure> structure;

    /// The elements of an array of `type`: `bool` is uchar, and a complex number is a 2-vector.
    static ElementType of(DType type);

    /// A 3-vector takes the room of four scalars.
    std::size_t slots() const { return lanes == 3 ? 4 : lanes; }
    std::size_t size() const;
    std::size_t alignment() const;
    bool is_integer() const { return !structure && !is_half && is_exact(scalar); }

    /// Its name in OpenCL C.
    std::string name() const;
};

struct Field {
    std::string name;
    ElementType type;
    /// The length of an array field, and 0 for any other.
    std::size_t count = 0;
    std::size_t offset = 0;
};

struct Structure {
    std::string name;
    std::vector<Field> fields;
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::size_t depth = 1;
};

inline std::size_t ElementType::size() const {
    return structure ? structure->size : slots() * size_of(scalar);
}

/// The scalar or vector type that OpenCL C calls `name`.
std::optional<ElementType> find_builtin_type(std::string_view name);

/// The type that a kernel's declaration means: built in, or defined in the interpreter.
std::optional<ElementType> find_declared_type(Tcl_Interp* interp, std::string_view name);

/// The type that a script's word means: a declared type, or one of Pinion's real types.
/// An error starts with `complaint`.
ElementType type_of_word(Tcl_Interp* interp, std::string_view word, std::string_view complaint);

bool is_identifier(std::string_view text);

}  // namespace pinion::tcl::opencl
