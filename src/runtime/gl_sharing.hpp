#pragma once

// The calling thread's OpenGL context, and OpenCL contexts that share objects with one.
//
// Nothing here loads OpenGL: a process that has a context has loaded GLX, EGL or WGL already.

#include <array>
#include <optional>

#include "runtime/discovery.hpp"

#include <CL/cl_gl.h>

namespace pinion {

inline constexpr std::string_view gl_sharing_extension = "cl_khr_gl_sharing";

class GlContext {
public:
    static std::optional<GlContext> find_current();
    /// Having none is an error.
    static GlContext current();

    bool operator==(const GlContext&) const = default;

    /// One of OpenGL's functions. Check the version first: there is an address for any name.
    template <class Function>
    Function function(const char* name) const {
        return reinterpret_cast<Function>(address_of(name));
    }

    /// Waits for OpenGL's commands, as one must before OpenCL acquires an object.
    void finish() const { function<void (*)()>("glFinish")(); }

    /// For making an OpenCL context of `platform` that shares with this one.
    std::array<cl_context_properties, 7> properties(cl_platform_id platform) const;

    /// Asks clGetGLContextInfoKHR of a platform that has the extension.
    std::vector<cl_device_id> devices(cl_platform_id platform, cl_gl_context_info key) const;

    bool is_shared_by(cl_context context) const;

private:
    void* address_of(const char* name) const;

    void* handle_ = nullptr;
    void* display_ = nullptr;
    cl_context_properties display_key_ = 0;
    void* (*find_function_)(const char*) = nullptr;
};

/// Whether a context was made for any OpenGL context. A driver without the extension may end the
/// process on one of its calls, so ask this first.
bool shares_with_gl(cl_context context);

/// Whether any device of the platform has the extension.
bool can_share_with_gl(cl_platform_id platform);

/// While this lasts, a device that the thread is the first to open shares with `gl` if it can.
class GlSharingScope {
public:
    explicit GlSharingScope(const GlContext& gl);
    GlSharingScope(const GlSharingScope&) = delete;
    GlSharingScope& operator=(const GlSharingScope&) = delete;
    ~GlSharingScope();

    /// The context for such a device; null outside a scope, or if it cannot share.
    static Handle<cl_context> create_context(const DeviceInfo& device);
};

}  // namespace pinion
