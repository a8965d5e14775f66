#pragma once

// How an array's elements lie in a texture.

#include "array/core/array.hpp"
#include "tcl/gl/api.hpp"

namespace pinion::tcl::gl {

struct TexelFormat {
    /// One that `to_texels` gives.
    DType type = DType::uint8;
    /// From 1 to 4.
    std::int64_t channels = 1;

    /// The format in which to read the texture that is bound to `target`.
    static TexelFormat of_bound(const Api& api, GLenum target);

    /// Three channels are stored as four, because OpenCL cannot share three.
    std::int64_t stored_channels() const { return channels == 3 ? 4 : channels; }
    GLint internal_format() const;

    /// These two describe the array's own pixels.
    GLenum pixel_format() const;
    GLenum pixel_type() const;

    /// Whether shaders read integers, which cannot be blended, and not reals.
    bool is_integer() const;

    /// The stored value of an alpha that the array lacks.
    Scalar opaque() const;

    /// Whether an OpenCL image has the stored bytes of this format.
    bool matches(cl_mem image) const;
};

/// The array in a type that a texture can hold.
Array to_texels(const Array& array);

}  // namespace pinion::tcl::gl
