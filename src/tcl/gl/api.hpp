#pragma once

// OpenGL's functions, found at run time, and guards that put its state back.

#include <GL/glcorearb.h>

#include "runtime/gl_sharing.hpp"

namespace pinion::tcl::gl {

/// The functions of one context, which must be current when they are called.
struct Api {
    /// Refuses OpenGL ES, and versions before 3.2.
    explicit Api(const GlContext& its_context);

    /// Throws if a call has failed since the last check. `action` completes "couldn't".
    void check(std::string_view action) const;

    /// Forgets the failures of other code, so that they are not taken for ours.
    void clear_errors() const;

    GLint integer(GLenum key) const;

    GlContext context;

#define PINION_GL(member, Type, name) Type member = context.function<Type>(name)
    PINION_GL(get_error, PFNGLGETERRORPROC, "glGetError");
    PINION_GL(get_string, PFNGLGETSTRINGPROC, "glGetString");
    PINION_GL(get_integers, PFNGLGETINTEGERVPROC, "glGetIntegerv");
    PINION_GL(pixel_store, PFNGLPIXELSTOREIPROC, "glPixelStorei");

    PINION_GL(gen_buffers, PFNGLGENBUFFERSPROC, "glGenBuffers");
    PINION_GL(delete_buffers, PFNGLDELETEBUFFERSPROC, "glDeleteBuffers");
    PINION_GL(is_buffer, PFNGLISBUFFERPROC, "glIsBuffer");
    PINION_GL(bind_buffer, PFNGLBINDBUFFERPROC, "glBindBuffer");
    PINION_GL(buffer_data, PFNGLBUFFERDATAPROC, "glBufferData");
    PINION_GL(buffer_sub_data, PFNGLBUFFERSUBDATAPROC, "glBufferSubData");
    PINION_GL(get_buffer_sub_data, PFNGLGETBUFFERSUBDATAPROC, "glGetBufferSubData");
    PINION_GL(get_buffer_parameter, PFNGLGETBUFFERPARAMETERI64VPROC, "glGetBufferParameteri64v");

    PINION_GL(gen_textures, PFNGLGENTEXTURESPROC, "glGenTextures");
    PINION_GL(delete_textures, PFNGLDELETETEXTURESPROC, "glDeleteTextures");
    PINION_GL(is_texture, PFNGLISTEXTUREPROC, "glIsTexture");
    PINION_GL(bind_texture, PFNGLBINDTEXTUREPROC, "glBindTexture");
    PINION_GL(tex_parameter, PFNGLTEXPARAMETERIPROC, "glTexParameteri");
    PINION_GL(tex_image_2d, PFNGLTEXIMAGE2DPROC, "glTexImage2D");
    PINION_GL(tex_image_3d, PFNGLTEXIMAGE3DPROC, "glTexImage3D");
    PINION_GL(tex_sub_image_2d, PFNGLTEXSUBIMAGE2DPROC, "glTexSubImage2D");
    PINION_GL(tex_sub_image_3d, PFNGLTEXSUBIMAGE3DPROC, "glTexSubImage3D");
    PINION_GL(get_tex_image, PFNGLGETTEXIMAGEPROC, "glGetTexImage");
    PINION_GL(get_level_parameter, PFNGLGETTEXLEVELPARAMETERIVPROC, "glGetTexLevelParameteriv");

    PINION_GL(gen_framebuffers, PFNGLGENFRAMEBUFFERSPROC, "glGenFramebuffers");
    PINION_GL(delete_framebuffers, PFNGLDELETEFRAMEBUFFERSPROC, "glDeleteFramebuffers");
    PINION_GL(bind_framebuffer, PFNGLBINDFRAMEBUFFERPROC, "glBindFramebuffer");
    PINION_GL(framebuffer_texture, PFNGLFRAMEBUFFERTEXTURE2DPROC, "glFramebufferTexture2D");
    PINION_GL(blit_framebuffer, PFNGLBLITFRAMEBUFFERPROC, "glBlitFramebuffer");
#undef PINION_GL
};

/// A place where an object is bound.
struct BindingPoint {
    void (*Api::*bind)(GLenum target, GLuint name);
    GLenum target;
    /// The key that gives the object that is bound now.
    GLenum key;
};

/// Binds an object for as long as this lasts.
class Binding {
public:
    Binding(const Api& api, const BindingPoint& point, GLuint name);
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;
    ~Binding();

private:
    const Api& api_;
    BindingPoint point_;
    GLuint previous_;
};

/// While this lasts, pixels go between textures and dense memory of the host.
class DensePixels {
public:
    explicit DensePixels(const Api& api);
    DensePixels(const DensePixels&) = delete;
    DensePixels& operator=(const DensePixels&) = delete;
    ~DensePixels();

private:
    const Api& api_;
    Binding pack_buffer_;
    Binding unpack_buffer_;
    /// The settings that were changed, and their values before.
    std::vector<std::pair<GLenum, GLint>> changed_;
};

}  // namespace pinion::tcl::gl
