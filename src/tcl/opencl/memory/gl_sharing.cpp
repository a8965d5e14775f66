// The calls of cl_khr_gl_sharing. `createContext -gl` is with the other ways to make a context.

#include "runtime/gl_sharing.hpp"

#include "tcl/opencl/info.hpp"
#include "tcl/opencl/memory/memory.hpp"
#include "tcl/opencl/tables.hpp"

namespace pinion::tcl::opencl {
namespace {

// OpenGL's own numbers, so that this package needs none of its headers.
constexpr Named texture_targets[] = {
    {"texture_1d", 0x0DE0},
    {"texture_1d_array", 0x8C18},
    {"texture_buffer", 0x8C2A},
    {"texture_2d", 0x0DE1},
    {"texture_2d_array", 0x8C1A},
    {"texture_rectangle", 0x84F5},
    {"texture_3d", 0x806F},
    {"texture_cube_map_positive_x", 0x8515},
    {"texture_cube_map_negative_x", 0x8516},
    {"texture_cube_map_positive_y", 0x8517},
    {"texture_cube_map_negative_y", 0x8518},
    {"texture_cube_map_positive_z", 0x8519},
    {"texture_cube_map_negative_z", 0x851A},
};

constexpr Named object_types[] = {
    {"buffer", CL_GL_OBJECT_BUFFER},
    {"renderbuffer", CL_GL_OBJECT_RENDERBUFFER},
    {"texture1d", CL_GL_OBJECT_TEXTURE1D},
    {"texture1d_array", CL_GL_OBJECT_TEXTURE1D_ARRAY},
    {"texture_buffer", CL_GL_OBJECT_TEXTURE_BUFFER},
    {"texture2d", CL_GL_OBJECT_TEXTURE2D},
    {"texture2d_array", CL_GL_OBJECT_TEXTURE2D_ARRAY},
    {"texture3d", CL_GL_OBJECT_TEXTURE3D},
};

constexpr Named gl_context_keys[] = {
    {"current_device", CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR},
    {"devices", CL_DEVICES_FOR_GL_CONTEXT_KHR},
};

void require_sharing(const Context& context, std::string_view call) {
    const DeviceInfo& device = context.first_device().info;
    require_feature(device.has_extension(gl_sharing_extension), "sharing with OpenGL", device);
    if (!shares_with_gl(context.get())) {
        throw driver_error(CL_INVALID_CONTEXT, call, "the context was not made for OpenGL");
    }
}

template <class Integer>
Integer gl_integer(std::size_t value, std::string_view what) {
    if (!std::in_range<Integer>(value)) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": it is too large", what, value);
    }
    return static_cast<Integer>(value);
}

/// Calls a `clCreateFromGL` function. `args` come between the flags and the object's name.
template <class Function, class... Args>
Handle<cl_mem> wrap(std::string_view call, Function function, const Context& context,
                    cl_mem_flags flags, std::size_t name, Args... args) {
    require_sharing(context, call);
    return create(call, function, context.get(), flags, args...,
                  gl_integer<cl_GLuint>(name, "name"));
}

Obj create_from_buffer(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags,
                       std::string_view type, std::size_t name) {
    constexpr std::string_view call = "clCreateFromGLBuffer";
    Buffer::Layout layout{type_of_word(interp, type, "clCreateFromGLBuffer: wrong type"), 0,
                          kernel_access_of(flags)};
    Handle<cl_mem> memory = wrap(call, clCreateFromGLBuffer, *context, layout.flags, name);
    layout.length =
        query<std::size_t>("clGetMemObjectInfo", clGetMemObjectInfo, memory.get(), CL_MEM_SIZE) /
        layout.type.size();
    if (layout.length == 0) {
        throw driver_error(CL_INVALID_BUFFER_SIZE, call, "a buffer needs at least 1 element");
    }
    return new_handle<Buffer>(interp, context, layout, std::move(memory));
}

Obj create_from_texture(Tcl_Interp* interp, const Ref<Context>& context, std::string_view flags,
                        std::string_view target, std::size_t name, const Options& options) {
    const cl_mem_flags access = kernel_access_of(flags);
    const auto code = static_cast<cl_GLenum>(choose(target, texture_targets, "Wrong target"));
    const auto level =
        gl_integer<cl_GLint>(options.get<std::size_t>("-level").value_or(0), "level");
    return Image::around(context, access,
                         wrap("clCreateFromGLTexture", clCreateFromGLTexture, *context, access,
                              name, code, level))
        ->handle(interp);
}

Obj create_from_renderbuffer(Tcl_Interp* interp, const Ref<Context>& context,
                             std::string_view flags, std::size_t name) {
    const cl_mem_flags access = kernel_access_of(flags);
    return Image::around(context, access,
                         wrap("clCreateFromGLRenderbuffer", clCreateFromGLRenderbuffer, *context,
                              access, name))
        ->handle(interp);
}

Obj get_object_info(Tcl_Interp* interp, Tcl_Obj* word) {
    constexpr std::string_view call = "clGetGLObjectInfo";
    const Ref<MemoryObject> memory = memory_of(interp, word);
    require_sharing(*memory->context, call);
    cl_gl_object_type type = 0;
    cl_GLuint name = 0;
    check(clGetGLObjectInfo(memory->get(), &type, &name), call);

    ListBuilder info;
    info.put("type", make_text(name_in(object_types, type))).put("name", make_integer(name));
    if (type != CL_GL_OBJECT_BUFFER && type != CL_GL_OBJECT_RENDERBUFFER) {
        const auto value = [&](cl_gl_texture_info key) {
            return query<cl_GLuint>("clGetGLTextureInfo", clGetGLTextureInfo, memory->get(), key);
        };
        info.put("target", make_text(name_in(texture_targets, value(CL_GL_TEXTURE_TARGET))))
            .put("level", make_integer(value(CL_GL_MIPMAP_LEVEL)));
    }
    return info.list();
}

Obj get_context_info(Tcl_Interp* interp, const Ref<Platform>& platform, std::string_view key) {
    const auto code =
        static_cast<cl_gl_context_info>(choose(key, gl_context_keys, "Invalid parameter"));
    const GlContext gl = GlContext::current();
    Devices devices;
    if (can_share_with_gl(platform->id)) {
        for (cl_device_id id : gl.devices(platform->id, code)) {
            devices.push_back(make_ref<DeviceObject>(id, platform));
        }
    }
    return info_value(interp, devices);
}

template <bool Acquires>
Obj hand_over(Tcl_Interp* interp, Queue& queue, Tcl_Obj* list, const Options& options) {
    constexpr std::string_view call =
        Acquires ? "clEnqueueAcquireGLObjects" : "clEnqueueReleaseGLObjects";
    require_sharing(*queue.context, call);
    Submission submission(interp, queue, call, options);
    std::vector<cl_mem> objects;
    for (const Obj& word : handle_words(interp, list)) {
        objects.push_back(memory_of(interp, word.get())->use(submission, Access::read));
    }
    if (const std::optional<GlContext> gl = GlContext::find_current(); gl && Acquires) {
        gl->finish();
    }
    submission.enqueue_for(objects.size(),
                           Acquires ? clEnqueueAcquireGLObjects : clEnqueueReleaseGLObjects,
                           static_cast<cl_uint>(objects.size()), objects.data());
    return submission.result();
}

constexpr Subcommand gl_command_rows[] = {
    subcommand<create_from_buffer>("createFromGLBuffer", "context flags type name"),
    subcommand<create_from_texture>("createFromGLTexture",
                                    "context flags target name ?-level level?"),
    subcommand<create_from_renderbuffer>("createFromGLRenderbuffer", "context flags name"),
    subcommand<get_object_info>("getGLObjectInfo", "memory"),
    subcommand<get_context_info>("getGLContextInfo", "platform key"),
};

constexpr Subcommand gl_method_rows[] = {
    subcommand<hand_over<true>>("enqueueAcquireGLObjects", "objects " PINION_EVENT_OPTIONS),
    subcommand<hand_over<false>>("enqueueReleaseGLObjects", "objects " PINION_EVENT_OPTIONS),
};

}  // namespace

const Table gl_commands = gl_command_rows;
const Table gl_methods = gl_method_rows;

}  // namespace pinion::tcl::opencl
