#include "tcl/gl/format.hpp"

#include <algorithm>

#include "array/operations/elementwise.hpp"
#include "image/image.hpp"

namespace pinion::tcl::gl {
namespace {

struct TypeRow {
    DType type;
    GLenum pixel_type;
    /// How OpenGL describes a channel.
    GLint meaning;
    /// For 1, 2 and 4 channels.
    std::array<GLint, 3> internal_formats;
};

// Signed normalised formats have two codes for -1, so they would not give every array back.
constexpr TypeRow rows[] = {
    {DType::uint8, GL_UNSIGNED_BYTE, GL_UNSIGNED_NORMALIZED, {GL_R8, GL_RG8, GL_RGBA8}},
    {DType::uint16, GL_UNSIGNED_SHORT, GL_UNSIGNED_NORMALIZED, {GL_R16, GL_RG16, GL_RGBA16}},
    {DType::uint32, GL_UNSIGNED_INT, GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}},
    {DType::int8, GL_BYTE, GL_INT, {GL_R8I, GL_RG8I, GL_RGBA8I}},
    {DType::int16, GL_SHORT, GL_INT, {GL_R16I, GL_RG16I, GL_RGBA16I}},
    {DType::int32, GL_INT, GL_INT, {GL_R32I, GL_RG32I, GL_RGBA32I}},
    {DType::float32, GL_FLOAT, GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGBA32F}},
};

const TypeRow* find_row(DType type) {
    const auto is_for = [&](const TypeRow& row) { return row.type == type; };
    const TypeRow* found = std::find_if(std::begin(rows), std::end(rows), is_for);
    return found != std::end(rows) ? found : nullptr;
}

}  // namespace

TexelFormat TexelFormat::of_bound(const Api& api, GLenum target) {
    const auto parameter = [&](GLenum key) {
        GLint value = 0;
        api.get_level_parameter(target, 0, key, &value);
        return value;
    };
    TexelFormat format{DType::float32, 0};
    GLint bits = 0;
    for (const GLenum key : {GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE,
                             GL_TEXTURE_ALPHA_SIZE}) {
        const GLint size = parameter(key);
        format.channels += size > 0 ? 1 : 0;
        bits = std::max(bits, size);
    }
    if (parameter(GL_TEXTURE_RED_SIZE) == 0) {
        throw Error({"VALUE", "TYPE"}, "can't read the texture: it has no red channel");
    }
    const GLint meaning = parameter(GL_TEXTURE_RED_TYPE);
    for (const TypeRow& row : rows) {
        if (row.meaning == meaning && static_cast<GLint>(8 * size_of(row.type)) >= bits) {
            format.type = row.type;
            break;
        }
    }
    return format;
}

GLint TexelFormat::internal_format() const {
    return find_row(type)->internal_formats[stored_channels() / 2];
}

GLenum TexelFormat::pixel_format() const {
    constexpr std::array<GLenum, 4> reals{GL_RED, GL_RG, GL_RGB, GL_RGBA};
    constexpr std::array<GLenum, 4> integers{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER,
                                             GL_RGBA_INTEGER};
    return (is_integer() ? integers : reals)[channels - 1];
}

GLenum TexelFormat::pixel_type() const {
    return find_row(type)->pixel_type;
}

bool TexelFormat::is_integer() const {
    const GLint meaning = find_row(type)->meaning;
    return meaning == GL_INT || meaning == GL_UNSIGNED_INT;
}

Scalar TexelFormat::opaque() const {
    return (is_integer() ? Scalar(1) : full_scale(type)).cast(type);
}

// A driver may give GL_RGBA8 as BGRA.
bool TexelFormat::matches(cl_mem image) const {
    constexpr std::array<cl_channel_order, 3> orders{CL_R, CL_RG, CL_RGBA};
    constexpr std::string_view call = "clGetImageInfo";
    const auto format = query<cl_image_format>(call, clGetImageInfo, image, CL_IMAGE_FORMAT);
    return format.image_channel_order == orders[stored_channels() / 2] &&
           query<std::size_t>(call, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE) ==
               static_cast<std::size_t>(stored_channels()) * size_of(type);
}

Array to_texels(const Array& array) {
    if (array.type() == DType::boolean) {
        return cast(array, DType::uint8) * 255;
    }
    if (array.type() == DType::float64) {
        return cast(array, DType::float32);
    }
    if (find_row(array.type()) == nullptr) {
        throw Error({"VALUE", "TYPE"}, "a texture cannot hold {} values: convert them first",
                    name_of(array.type()));
    }
    return array;
}

}  // namespace pinion::tcl::gl
