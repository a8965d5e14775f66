#include "runtime/gl_sharing.hpp"

#include <algorithm>

#include "base/system_libraries.hpp"

namespace pinion {
namespace {

/// A library that makes OpenGL contexts.
struct WindowSystem {
    const char* library;
    const char* current_context;
    const char* current_display;
    const char* find_function;
    cl_context_properties display_key;
};

// A program links libGLX alone, or libGL, which on older systems does not use libGLX.
constexpr WindowSystem window_systems[] = {
    {"libGLX.so.0", "glXGetCurrentContext", "glXGetCurrentDisplay", "glXGetProcAddressARB",
     CL_GLX_DISPLAY_KHR},
    {"libGL.so.1", "glXGetCurrentContext", "glXGetCurrentDisplay", "glXGetProcAddressARB",
     CL_GLX_DISPLAY_KHR},
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetCurrentDisplay", "eglGetProcAddress",
     CL_EGL_DISPLAY_KHR},
    {"opengl32.dll", "wglGetCurrentContext", "wglGetCurrentDC", "wglGetProcAddress",
     CL_WGL_HDC_KHR},
};

thread_local const GlContext* context_to_share = nullptr;

// Tcl's `load` keeps an extension's libraries out of the global scope, where tracing tools go.
template <class Function>
Function symbol(void* library, const char* name) {
    void* global = find_global_symbol(name);
    return reinterpret_cast<Function>(global != nullptr ? global : find_symbol(library, name));
}

/// The OpenGL context that an OpenCL context was made for, or 0.
cl_context_properties gl_context_of(cl_context context) {
    const auto properties = query_list<cl_context_properties>("clGetContextInfo", clGetContextInfo,
                                                              context, CL_CONTEXT_PROPERTIES);
    for (std::size_t i = 0; i + 1 < properties.size(); i += 2) {
        if (properties[i] == CL_GL_CONTEXT_KHR) {
            return properties[i + 1];
        }
    }
    return 0;
}

}  // namespace

std::optional<GlContext> GlContext::find_current() {
    for (const WindowSystem& system : window_systems) {
        void* library = find_loaded_library(system.library);
        if (library == nullptr) {
            continue;
        }
        GlContext found;
        found.handle_ = symbol<void* (*)()>(library, system.current_context)();
        found.display_ = symbol<void* (*)()>(library, system.current_display)();
        found.display_key_ = system.display_key;
        found.find_function_ = symbol<decltype(find_function_)>(library, system.find_function);
        if (found.handle_ != nullptr) {
            return found;
        }
    }
    return std::nullopt;
}

GlContext GlContext::current() {
    if (const std::optional<GlContext> found = find_current()) {
        return *found;
    }
    throw Error({"GL", "CONTEXT"}, "no OpenGL context is current in this thread");
}

// WGL knows only the functions that came after OpenGL 1.1.
void* GlContext::address_of(const char* name) const {
    void* address = find_function_(name);
    return address != nullptr ? address : find_global_symbol(name);
}

std::array<cl_context_properties, 7> GlContext::properties(cl_platform_id platform) const {
    const auto value = [](void* object) { return reinterpret_cast<cl_context_properties>(object); };
    return {CL_CONTEXT_PLATFORM,
            value(platform),
            CL_GL_CONTEXT_KHR,
            value(handle_),
            display_key_,
            value(display_),
            0};
}

std::vector<cl_device_id> GlContext::devices(cl_platform_id platform,
                                             cl_gl_context_info key) const {
    constexpr const char* call = "clGetGLContextInfoKHR";
    const auto ask = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
        clGetExtensionFunctionAddressForPlatform(platform, call));
    if (ask == nullptr) {
        throw driver_error(CL_INVALID_OPERATION, call, "the platform lacks this function");
    }
    return query_list<cl_device_id>(call, ask, properties(platform).data(), key);
}

bool GlContext::is_shared_by(cl_context context) const {
    return gl_context_of(context) == reinterpret_cast<cl_context_properties>(handle_);
}

bool shares_with_gl(cl_context context) {
    return gl_context_of(context) != 0;
}

bool can_share_with_gl(cl_platform_id platform) {
    return std::any_of(all_devices().begin(), all_devices().end(), [&](const DeviceInfo& device) {
        return device.platform == platform && device.has_version(1, 2) &&
               device.has_extension(gl_sharing_extension);
    });
}

GlSharingScope::GlSharingScope(const GlContext& gl) {
    context_to_share = &gl;
}

GlSharingScope::~GlSharingScope() {
    context_to_share = nullptr;
}

Handle<cl_context> GlSharingScope::create_context(const DeviceInfo& device) {
    if (context_to_share == nullptr || !device.has_extension(gl_sharing_extension)) {
        return {};
    }
    // Where another GPU draws the window, some drivers name no device and others refuse to answer.
    try {
        if (context_to_share->devices(device.platform, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) !=
            std::vector{device.id}) {
            return {};
        }
        return create("clCreateContext", clCreateContext,
                      context_to_share->properties(device.platform).data(), 1U, &device.id, nullptr,
                      nullptr);
    } catch (const Error&) {
        return {};
    }
}

}  // namespace pinion
