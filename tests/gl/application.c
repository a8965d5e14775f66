// A Tcl extension that plays the OpenGL application: it makes contexts through EGL, with no window,
// and reads and writes objects itself, so that no test has to believe pinion::gl.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <tcl.h>

enum { most_contexts = 8, most_values = 4096, most_arguments = 4 };

static EGLDisplay display;
static EGLContext contexts[most_contexts];

// Values that a dense transfer cannot use, for every setting that affects one.
static const GLint odd_settings[][2] = {
    {GL_PACK_ALIGNMENT, 8},     {GL_UNPACK_ALIGNMENT, 8},    {GL_PACK_SWAP_BYTES, 1},
    {GL_UNPACK_SWAP_BYTES, 1},  {GL_PACK_ROW_LENGTH, 9},     {GL_UNPACK_ROW_LENGTH, 9},
    {GL_PACK_IMAGE_HEIGHT, 7},  {GL_UNPACK_IMAGE_HEIGHT, 7}, {GL_PACK_SKIP_PIXELS, 1},
    {GL_UNPACK_SKIP_PIXELS, 1}, {GL_PACK_SKIP_ROWS, 2},      {GL_UNPACK_SKIP_ROWS, 2},
    {GL_PACK_SKIP_IMAGES, 3},   {GL_UNPACK_SKIP_IMAGES, 3},
};

static const GLenum bindings[] = {
    GL_TEXTURE_BINDING_2D,          GL_TEXTURE_BINDING_3D,
    GL_ARRAY_BUFFER_BINDING,        GL_PIXEL_PACK_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING,
    GL_DRAW_FRAMEBUFFER_BINDING,    GL_ACTIVE_TEXTURE,
};

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static void add(Tcl_Obj* list, long value) {
    Tcl_ListObjAppendElement(NULL, list, Tcl_NewWideIntObj(value));
}

// use NUMBER IS_ES: makes a context current, or with 0 none. Gives whether it could.
static void use(const int* arguments, Tcl_Obj* result) {
    EGLContext* context = &contexts[arguments[0]];
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(arguments[1] ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (arguments[0] > 0 && *context == NULL) {
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, arguments[1] ? 2 : 4,
                                  EGL_CONTEXT_MINOR_VERSION, arguments[1] ? 0 : 5, EGL_NONE};
        *context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    }
    add(result,
        *context != NULL && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, *context));
}

// disturb: sets all that state oddly, and leaves an error pending.
static void disturb(const int* arguments, Tcl_Obj* result) {
    GLuint names[3];
    for (size_t i = 0; i < COUNT(odd_settings); ++i) {
        glPixelStorei(odd_settings[i][0], odd_settings[i][1]);
    }
    glActiveTexture(GL_TEXTURE3);
    glGenTextures(2, names);
    glBindTexture(GL_TEXTURE_2D, names[0]);
    glBindTexture(GL_TEXTURE_3D, names[1]);
    glGenBuffers(3, names);
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, names[1]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, names[2]);
    glGenFramebuffers(1, names);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, names[0]);
    glEnable(0);
}

static void state(const int* arguments, Tcl_Obj* result) {
    for (size_t i = 0; i < COUNT(odd_settings) + COUNT(bindings); ++i) {
        GLint value = 0;
        glGetIntegerv(i < COUNT(bindings) ? bindings[i] : odd_settings[i - COUNT(bindings)][0],
                      &value);
        add(result, value);
    }
}

// texels NAME: the width, height and depth, and then each texel's RGBA from 0 to 255.
static void texels(const int* arguments, Tcl_Obj* result) {
    static GLubyte values[most_values];
    const GLenum keys[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH};
    GLint count = 4;
    for (size_t i = 0; i < COUNT(keys); ++i) {
        GLint extent = 0;
        glGetTextureLevelParameteriv(arguments[0], 0, keys[i], &extent);
        add(result, extent);
        count *= extent;
    }
    glGetTextureImage(arguments[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof(values), values);
    for (GLint i = 0; i < count && i < most_values; ++i) {
        add(result, values[i]);
    }
}

// paint NAME RED GREEN BLUE: fills a texture.
static void paint(const int* arguments, Tcl_Obj* result) {
    const GLubyte colour[] = {arguments[1], arguments[2], arguments[3], 255};
    glClearTexImage(arguments[0], 0, GL_RGBA, GL_UNSIGNED_BYTE, colour);
}

// allocate NAME FORMAT WIDTH HEIGHT: gives a 2-D texture, new if NAME is 0, fixed storage.
static void allocate(const int* arguments, Tcl_Obj* result) {
    GLuint name = arguments[0];
    if (name == 0) {
        glCreateTextures(GL_TEXTURE_2D, 1, &name);
    }
    glTextureStorage2D(name, 1, arguments[1], arguments[2], arguments[3]);
    add(result, name);
}

// draw_into NAME WIDTH HEIGHT: makes a texture the screen.
static void draw_into(const int* arguments, Tcl_Obj* result) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, arguments[0], 0);
    glViewport(0, 0, arguments[1], arguments[2]);
}

static void renderbuffer(const int* arguments, Tcl_Obj* result) {
    GLuint name = 0;
    glCreateRenderbuffers(1, &name);
    glNamedRenderbufferStorage(name, GL_RGBA8, arguments[0], arguments[1]);
    add(result, name);
}

// bytes NAME: those of a buffer.
static void bytes(const int* arguments, Tcl_Obj* result) {
    static GLubyte values[most_values];
    GLint count = 0;
    glGetNamedBufferParameteriv(arguments[0], GL_BUFFER_SIZE, &count);
    count = count < most_values ? count : most_values;
    glGetNamedBufferSubData(arguments[0], 0, count, values);
    for (GLint i = 0; i < count; ++i) {
        add(result, values[i]);
    }
}

// fill NAME BYTE ?COUNT?: fills a buffer, which with a count is allocated again.
static void fill(const int* arguments, Tcl_Obj* result) {
    const GLubyte value = arguments[1];
    if (arguments[2] > 0) {
        glNamedBufferData(arguments[0], arguments[2], NULL, GL_DYNAMIC_DRAW);
    }
    glClearNamedBufferData(arguments[0], GL_R8, GL_RED, GL_UNSIGNED_BYTE, &value);
}

static void is_texture(const int* arguments, Tcl_Obj* result) {
    add(result, glIsTexture(arguments[0]));
}

static void delete_texture(const int* arguments, Tcl_Obj* result) {
    const GLuint name = arguments[0];
    glDeleteTextures(1, &name);
}

// Each command takes integers, of which those left out are 0, and gives a list of integers.
static const struct Command {
    const char* name;
    void (*run)(const int* arguments, Tcl_Obj* result);
} commands[] = {
    {"app::use", use},
    {"app::disturb", disturb},
    {"app::state", state},
    {"app::texels", texels},
    {"app::paint", paint},
    {"app::allocate", allocate},
    {"app::draw_into", draw_into},
    {"app::renderbuffer", renderbuffer},
    {"app::bytes", bytes},
    {"app::fill", fill},
    {"app::is_texture", is_texture},
    {"app::delete_texture", delete_texture},
};

static int dispatch(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
    int arguments[most_arguments] = {0};
    for (int i = 1; i < count && i <= most_arguments; ++i) {
        if (Tcl_GetIntFromObj(interp, words[i], &arguments[i - 1]) != TCL_OK) {
            return TCL_ERROR;
        }
    }
    Tcl_Obj* result = Tcl_NewObj();
    ((const struct Command*)data)->run(arguments, result);
    Tcl_SetObjResult(interp, result);
    return TCL_OK;
}

// NOLINTNEXTLINE(readability-identifier-naming): Tcl's `load` looks for this name
int Application_Init(Tcl_Interp* interp) {
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    eglInitialize(display, NULL, NULL);
    for (size_t i = 0; i < COUNT(commands); ++i) {
        Tcl_CreateObjCommand(interp, commands[i].name, dispatch, (ClientData)&commands[i], NULL);
    }
    return TCL_OK;
}
