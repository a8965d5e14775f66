#pragma once

// An OpenGL object that holds an array, and knows which.

#include <functional>

#include "tcl/gl/api.hpp"
#include "tcl/opencl/handle.hpp"

namespace pinion::tcl::gl {

/// How OpenGL treats one kind of object.
struct ObjectKind {
    BindingPoint point;
    PFNGLGENBUFFERSPROC Api::*generate;
    PFNGLDELETEBUFFERSPROC Api::*destroy;
    PFNGLISBUFFERPROC Api::*exists;
};

class Mirror : public opencl::Object {
public:
    GLuint name() const { return name_; }

    /// Whether the last transfer went without the host.
    bool was_shared() const { return was_shared_; }

    /// Gives whether it had to copy.
    bool put(const Array& array);
    Array get();

    /// Notes that OpenGL has written to the object.
    void mark_changed() { held_.reset(); }

protected:
    /// Makes an object in the current context; or with the option -name, borrows one.
    Mirror(const opencl::HandleKind& handle_kind, const ObjectKind& kind, const Options& options);

    /// These two run with the object bound.
    virtual void write(const Array& array) = 0;
    virtual Array read() = 0;

    /// The object as OpenCL's, or null if the driver will not share it as it is.
    virtual Handle<cl_mem> wrap(cl_context context) = 0;

    /// Checks that the object can be used now.
    void require_current() const;

    /// Call this before the object's storage changes, and when something else has changed it.
    void unwrap() { wrapped_.reset(); }

    /// The device that can reach the object, or null.
    Device* sharing_device();
    /// The same, only if the array is on that device.
    Device* sharing_device_for(const Array& array);

    /// Lends the object to that device, for the commands that `enqueue` gives it.
    void lend(const std::function<void(cl_mem)>& enqueue);

    Api api_;

private:
    void on_close() noexcept override;

    const ObjectKind& object_kind_;
    GLuint name_ = 0;
    bool is_owned_ = false;
    bool was_shared_ = false;
    Ref<Device> device_;
    /// Absent until the driver has been asked.
    std::optional<Handle<cl_mem>> wrapped_;
    /// The array that equals the object. Holding it makes any change go to other storage.
    std::optional<Array> held_;
};

/// The current device if it shares with `context`. A device that is not yet open is opened so.
Device* device_sharing_with(const GlContext& context);

/// The methods that all mirrors have.
extern const opencl::Table mirror_methods;

Obj new_buffer(Tcl_Interp* interp, const Options& options);
Obj new_texture_2d(Tcl_Interp* interp, const Options& options);
Obj new_texture_3d(Tcl_Interp* interp, const Options& options);

}  // namespace pinion::tcl::gl
