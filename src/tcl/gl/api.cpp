#include "tcl/gl/api.hpp"

#include <cstdio>

namespace pinion::tcl::gl {
namespace {

constexpr std::pair<GLenum, GLint> dense_settings[] = {
    {GL_PACK_ALIGNMENT, 1},     {GL_UNPACK_ALIGNMENT, 1},    {GL_PACK_SWAP_BYTES, 0},
    {GL_UNPACK_SWAP_BYTES, 0},  {GL_PACK_ROW_LENGTH, 0},     {GL_UNPACK_ROW_LENGTH, 0},
    {GL_PACK_IMAGE_HEIGHT, 0},  {GL_UNPACK_IMAGE_HEIGHT, 0}, {GL_PACK_SKIP_PIXELS, 0},
    {GL_UNPACK_SKIP_PIXELS, 0}, {GL_PACK_SKIP_ROWS, 0},      {GL_UNPACK_SKIP_ROWS, 0},
    {GL_PACK_SKIP_IMAGES, 0},   {GL_UNPACK_SKIP_IMAGES, 0},
};

constexpr BindingPoint pack_buffer{&Api::bind_buffer, GL_PIXEL_PACK_BUFFER,
                                   GL_PIXEL_PACK_BUFFER_BINDING};
constexpr BindingPoint unpack_buffer{&Api::bind_buffer, GL_PIXEL_UNPACK_BUFFER,
                                     GL_PIXEL_UNPACK_BUFFER_BINDING};

std::string error_name(GLenum error) {
    switch (error) {
        case GL_INVALID_ENUM:
            return "INVALID_ENUM";
        case GL_INVALID_VALUE:
            return "INVALID_VALUE";
        case GL_INVALID_OPERATION:
            return "INVALID_OPERATION";
        case GL_INVALID_FRAMEBUFFER_OPERATION:
            return "INVALID_FRAMEBUFFER_OPERATION";
        case GL_OUT_OF_MEMORY:
            return "OUT_OF_MEMORY";
        default:
            return fmt::format("ERROR_{:X}", error);
    }
}

}  // namespace

Api::Api(const GlContext& its_context) : context(its_context) {
    // The version of OpenGL ES starts with that name, and not with a number.
    const auto* found = reinterpret_cast<const char*>(get_string(GL_VERSION));
    const char* text = found != nullptr ? found : "";
    std::pair version(0, 0);
    if (std::sscanf(text, "%d.%d", &version.first, &version.second) != 2 ||
        version < std::pair(3, 2)) {
        throw Error({"GL", "VERSION"}, "the context is {}, but must be desktop OpenGL 3.2 or later",
                    quote(text));
    }
}

void Api::check(std::string_view action) const {
    if (const GLenum error = get_error(); error != GL_NO_ERROR) {
        clear_errors();
        throw Error({"GL", error_name(error)}, "couldn't {}: GL_{}", action, error_name(error));
    }
}

// Each kind of error is given once, except by a context that is lost.
void Api::clear_errors() const {
    constexpr int kinds = 8;
    for (int i = 0; i < kinds && get_error() != GL_NO_ERROR; ++i) {
    }
}

GLint Api::integer(GLenum key) const {
    GLint value = 0;
    get_integers(key, &value);
    return value;
}

Binding::Binding(const Api& api, const BindingPoint& point, GLuint name)
    : api_(api), point_(point), previous_(static_cast<GLuint>(api.integer(point.key))) {
    (api_.*point_.bind)(point_.target, name);
    api_.check("bind the object");
}

Binding::~Binding() {
    (api_.*point_.bind)(point_.target, previous_);
}

DensePixels::DensePixels(const Api& api)
    : api_(api), pack_buffer_(api, pack_buffer, 0), unpack_buffer_(api, unpack_buffer, 0) {
    for (const auto& [key, value] : dense_settings) {
        if (const GLint before = api_.integer(key); before != value) {
            changed_.emplace_back(key, before);
            api_.pixel_store(key, value);
        }
    }
}

DensePixels::~DensePixels() {
    for (const auto& [key, before] : changed_) {
        api_.pixel_store(key, before);
    }
}

}  // namespace pinion::tcl::gl
