#pragma once

// The words that many commands share: OpenCL's constants by name, counts, and sizes by dimension.

#include <array>

#include "array/core/dims.hpp"
#include "runtime/opencl.hpp"
#include "tcl/core/command.hpp"

namespace pinion::tcl::opencl {

/// One of OpenCL's constants, as scripts spell it.
struct Named {
    std::string_view name;
    cl_ulong value;
};
using Names = std::span<const Named>;

/// The constant that `word` names exactly. An error starts with `complaint`.
cl_ulong choose(std::string_view word, Names names, std::string_view complaint);

/// A constant's name, or its number if the table lacks it.
std::string name_in(Names names, cl_ulong value);

/// The names of the flags that are set in `bits`.
Obj flags_in(Names names, cl_ulong bits);

Obj byte_array_of(std::string_view bytes);

/// An integer that is not negative.
std::size_t count_of(Tcl_Obj* word);

/// The bytes that `count` things of `size` take. Overflow is an error.
std::size_t total_bytes(std::size_t count, std::size_t size);

/// Some of a sequence's elements.
struct Interval {
    std::size_t offset = 0;
    std::size_t length = 0;

    /// Checks an offset and a length from a user, which default to 0 and to all the rest.
    static Interval within(std::size_t limit, Tcl_Obj* offset, Tcl_Obj* length);
    static Interval within(std::size_t limit, Tcl_Obj* offset, std::size_t length);
};

/// Up to three sizes or coordinates, x first.
struct Sizes {
    std::size_t count = 0;
    std::array<std::size_t, 3> values{};

    /// With `filler` for the dimensions that are not given.
    std::array<std::size_t, 3> padded(std::size_t filler) const {
        return {count > 0 ? values[0] : filler, count > 1 ? values[1] : filler,
                count > 2 ? values[2] : filler};
    }

    /// Overflow is an error.
    std::size_t product() const {
        const auto [x, y, z] = padded(1);
        return count <= 1 ? x : total_bytes(total_bytes(x, y), z);
    }

    /// The shape of a row-major array with these extents.
    Shape shape() const;

    std::string describe() const;

    void require_count(std::size_t wanted, std::string_view what) const;
};

Sizes sizes_of(Tcl_Obj* word);

/// As `sizes_of`, where there must be `count` of them.
Sizes sizes_of(Tcl_Obj* word, std::size_t count, std::string_view what);

/// A rectangular part of an image, or of a buffer that is seen as one.
struct Box {
    std::array<std::size_t, 3> origin{};
    Sizes region;

    /// Checks an origin and a region from a user, which default to 0 and to all the rest.
    static Box within(const Sizes& extent, Tcl_Obj* origin, Tcl_Obj* region);
    static Box within(const Sizes& extent, Tcl_Obj* origin, const Sizes& region);
};

}  // namespace pinion::tcl::opencl

namespace pinion::tcl {

template <>
struct Argument<std::size_t> : ArgumentBy<opencl::count_of> {};

}  // namespace pinion::tcl
