// Preloaded, this gives the real driver cl_khr_gl_sharing, and prints the calls whose order
// matters. A shared object is an ordinary one that is filled from OpenGL's when acquired, and
// copied back when released, so what is done outside those two is lost. Textures must be of 8 bits.
//
// The variable SHARING makes it awkward: "elsewhere" if another GPU has the OpenGL context,
// "refuse" to wrap nothing, "bgra" to wrap textures in that order, and "fail" to fail each copy to
// an image.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { property_count = 7, most_objects = 64, most_bytes = 4096 };

static cl_context sharing_context;
static cl_context_properties sharing_properties[property_count];

static struct Object {
    cl_mem memory;
    cl_gl_object_type type;
    GLuint name;
    GLenum target;
    GLenum format;
    size_t region[3];
} objects[most_objects];
static int object_count;

static int asked_for(const char* manner) {
    const char* variable = getenv("SHARING");
    return variable != NULL && strcmp(variable, manner) == 0;
}

static void say(const char* word) {
    printf("%s ", word);
    fflush(stdout);
}

static cl_int reply(const void* answer, size_t length, void* value, size_t* needed) {
    if (value != NULL) {
        memcpy(value, answer, length);
    }
    if (needed != NULL) {
        *needed = length;
    }
    return CL_SUCCESS;
}

static void finish_gl(void) {
    say("glFinish");
    glFinish();
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
    return strcmp(name, "glFinish") == 0 ? finish_gl : REAL(eglGetProcAddress)(name);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value,
                       size_t* needed) {
    if (key != CL_DEVICE_EXTENSIONS) {
        return REAL(clGetDeviceInfo)(device, key, size, value, needed);
    }
    char text[most_bytes] = "cl_khr_gl_sharing ";
    REAL(clGetDeviceInfo)(device, key, sizeof(text) - strlen(text), text + strlen(text), NULL);
    return reply(text, strlen(text) + 1, value, needed);
}

static int name_current_context(const cl_context_properties* properties) {
    return properties[2] == CL_GL_CONTEXT_KHR && (void*)properties[3] == eglGetCurrentContext() &&
           properties[4] == CL_EGL_DISPLAY_KHR && (void*)properties[5] == eglGetCurrentDisplay();
}

static cl_int get_context_info(const cl_context_properties* properties, cl_gl_context_info key,
                               size_t size, void* value, size_t* needed) {
    if (asked_for("elsewhere") || !name_current_context(properties)) {
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    }
    cl_device_id device = NULL;
    REAL(clGetDeviceIDs)((cl_platform_id)properties[1], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    return reply(&device, sizeof(device), value, needed);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    return strcmp(name, "clGetGLContextInfoKHR") == 0
               ? (void*)get_context_info
               : REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
    const cl_context_properties plain[] = {properties[0], properties[1], 0};
    cl_context context = REAL(clCreateContext)(plain, count, devices, notify, data, status);
    if (name_current_context(properties)) {
        sharing_context = context;
        memcpy(sharing_properties, properties, sizeof(sharing_properties));
    }
    return context;
}

cl_int clGetContextInfo(cl_context context, cl_context_info key, size_t size, void* value,
                        size_t* needed) {
    return context == sharing_context && key == CL_CONTEXT_PROPERTIES
               ? reply(sharing_properties, sizeof(sharing_properties), value, needed)
               : REAL(clGetContextInfo)(context, key, size, value, needed);
}

// The newest comes first, because an address may be used again.
static struct Object* find(cl_mem memory) {
    for (int i = object_count; i-- > 0 && i >= object_count - most_objects;) {
        if (objects[i % most_objects].memory == memory) {
            return &objects[i % most_objects];
        }
    }
    return NULL;
}

static cl_mem wrap(cl_context context, struct Object object, cl_int* status) {
    say("wrap");
    if (asked_for("refuse") || context != sharing_context || object.region[0] == 0) {
        if (status != NULL) {
            *status = CL_INVALID_GL_OBJECT;
        }
        return NULL;
    }
    const cl_channel_order rgba = asked_for("bgra") ? CL_BGRA : CL_RGBA;
    const cl_image_format format = {object.format == GL_RED ? CL_R : rgba, CL_UNORM_INT8};
    const cl_image_desc image = {
        object.type == CL_GL_OBJECT_TEXTURE3D ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
        object.region[0], object.region[1], object.region[2]};
    object.memory = object.type == CL_GL_OBJECT_BUFFER
                        ? clCreateBuffer(context, CL_MEM_READ_WRITE, object.region[0], NULL, status)
                        : clCreateImage(context, CL_MEM_READ_WRITE, &format, &image, NULL, status);
    objects[object_count++ % most_objects] = object;
    return object.memory;
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, GLuint name, cl_int* status) {
    GLint size = 0;
    glGetNamedBufferParameteriv(name, GL_BUFFER_SIZE, &size);
    return wrap(context, (struct Object){NULL, CL_GL_OBJECT_BUFFER, name, 0, 0, {size}}, status);
}

static size_t texture_value(GLuint name, GLenum key) {
    GLint value = 0;
    glGetTextureLevelParameteriv(name, 0, key, &value);
    return value;
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, GLenum target, GLint level,
                             GLuint name, cl_int* status) {
    const struct Object texture = {
        .type = target == GL_TEXTURE_3D ? CL_GL_OBJECT_TEXTURE3D : CL_GL_OBJECT_TEXTURE2D,
        .name = name,
        .target = target,
        .format = texture_value(name, GL_TEXTURE_GREEN_SIZE) > 0 ? GL_RGBA : GL_RED,
        .region = {texture_value(name, GL_TEXTURE_WIDTH), texture_value(name, GL_TEXTURE_HEIGHT),
                   texture_value(name, GL_TEXTURE_DEPTH)}};
    return wrap(context, texture, status);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, GLuint name,
                                  cl_int* status) {
    GLint width = 0;
    GLint height = 0;
    glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_WIDTH, &width);
    glGetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_HEIGHT, &height);
    return wrap(context,
                (struct Object){NULL, CL_GL_OBJECT_RENDERBUFFER, name, 0, 0, {width, height, 1}},
                status);
}

cl_int clGetGLObjectInfo(cl_mem memory, cl_gl_object_type* type, GLuint* name) {
    const struct Object* object = find(memory);
    if (object == NULL) {
        return CL_INVALID_GL_OBJECT;
    }
    *type = object->type;
    *name = object->name;
    return CL_SUCCESS;
}

cl_int clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info key, size_t size, void* value,
                          size_t* needed) {
    const GLenum answer = key == CL_GL_TEXTURE_TARGET ? find(memory)->target : 0;
    return reply(&answer, sizeof(answer), value, needed);
}

static const size_t origin[3];

static void bring_from_gl(cl_command_queue queue, const struct Object* object) {
    char bytes[most_bytes];
    const size_t* region = object->region;
    if (object->type == CL_GL_OBJECT_BUFFER) {
        glGetNamedBufferSubData(object->name, 0, region[0], bytes);
        clEnqueueWriteBuffer(queue, object->memory, CL_TRUE, 0, region[0], bytes, 0, NULL, NULL);
        return;
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTextureImage(object->name, 0, object->format, GL_UNSIGNED_BYTE, sizeof(bytes), bytes);
    clEnqueueWriteImage(queue, object->memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL);
}

static void return_to_gl(cl_command_queue queue, const struct Object* object) {
    char bytes[most_bytes];
    const size_t* region = object->region;
    if (object->type == CL_GL_OBJECT_BUFFER) {
        clEnqueueReadBuffer(queue, object->memory, CL_TRUE, 0, region[0], bytes, 0, NULL, NULL);
        glNamedBufferSubData(object->name, 0, region[0], bytes);
        return;
    }
    clEnqueueReadImage(queue, object->memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (object->type == CL_GL_OBJECT_TEXTURE3D) {
        glTextureSubImage3D(object->name, 0, 0, 0, 0, region[0], region[1], region[2],
                            object->format, GL_UNSIGNED_BYTE, bytes);
    } else {
        glTextureSubImage2D(object->name, 0, 0, 0, region[0], region[1], object->format,
                            GL_UNSIGNED_BYTE, bytes);
    }
}

static cl_int hand_over(void (*move)(cl_command_queue, const struct Object*),
                        cl_command_queue queue, cl_uint count, const cl_mem* memories,
                        cl_uint wait_count, const cl_event* waits, cl_event* event) {
    for (cl_uint i = 0; i < count; ++i) {
        if (find(memories[i]) == NULL) {
            return CL_INVALID_GL_OBJECT;
        }
        move(queue, find(memories[i]));
    }
    return clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* memories,
                                 cl_uint wait_count, const cl_event* waits, cl_event* event) {
    say("acquire");
    return hand_over(bring_from_gl, queue, count, memories, wait_count, waits, event);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* memories,
                                 cl_uint wait_count, const cl_event* waits, cl_event* event) {
    say("release");
    return hand_over(return_to_gl, queue, count, memories, wait_count, waits, event);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                                  const size_t* corner, const size_t* region, cl_uint wait_count,
                                  const cl_event* waits, cl_event* event) {
    say("copy");
    return asked_for("fail") ? CL_OUT_OF_RESOURCES
                             : REAL(clEnqueueCopyBufferToImage)(queue, from, to, offset, corner,
                                                                region, wait_count, waits, event);
}

cl_int clFinish(cl_command_queue queue) {
    say("clFinish");
    return REAL(clFinish)(queue);
}
