#include "tcl/gl/mirror.hpp"

#include "array/core/placement.hpp"
#include "runtime/current_device.hpp"

namespace pinion::tcl::gl {
namespace {

bool is_same_view(const Array& a, const Array& b) {
    return &a.storage() == &b.storage() && a.shape() == b.shape() && a.layout().same_as(b.layout());
}

bool put(Mirror& mirror, const Array& array) {
    return mirror.put(array);
}

Array get(Mirror& mirror) {
    return mirror.get();
}

void changed(Mirror& mirror) {
    mirror.mark_changed();
}

GLuint name(Mirror& mirror) {
    return mirror.name();
}

bool shared(Mirror& mirror) {
    return mirror.was_shared();
}

constexpr Subcommand mirror_method_rows[] = {
    subcommand<put>("put", "array"),    subcommand<get>("get", ""),
    subcommand<changed>("changed", ""), subcommand<name>("name", ""),
    subcommand<shared>("shared", ""),   opencl::close_method,
};

}  // namespace

const opencl::Table mirror_methods = mirror_method_rows;

Device* device_sharing_with(const GlContext& context) {
    const GlSharingScope scope(context);
    Device* device = find_current_device();
    return device != nullptr && context.is_shared_by(device->context()) ? device : nullptr;
}

Mirror::Mirror(const opencl::HandleKind& handle_kind, const ObjectKind& kind,
               const Options& options)
    : Object(handle_kind),
      api_(GlContext::current()),
      object_kind_(kind),
      device_(device_sharing_with(api_.context)) {
    api_.clear_errors();
    if (const auto given = options.get<std::int64_t>("-name")) {
        name_ = static_cast<GLuint>(*given);
        if (name_ != *given || (api_.*kind.exists)(name_) == GL_FALSE) {
            throw Error({"GL", "OBJECT"}, "OpenGL has no {} named {}", handle_kind.noun, *given);
        }
    } else {
        (api_.*kind.generate)(1, &name_);
        is_owned_ = true;
    }
    // The first binding makes the object, and a later one checks its kind.
    const Binding binding(api_, kind.point, name_);
}

// In another context, the name would be that of some other object.
void Mirror::on_close() noexcept {
    unwrap();
    if (is_owned_ && GlContext::find_current() == api_.context) {
        (api_.*object_kind_.destroy)(1, &name_);
    }
}

void Mirror::require_current() const {
    if (GlContext::current() != api_.context) {
        throw Error({"GL", "CONTEXT"}, "the {} belongs to an OpenGL context that is not current",
                    kind().noun);
    }
    api_.clear_errors();
    if ((api_.*object_kind_.exists)(name_) == GL_FALSE) {
        throw Error({"GL", "OBJECT"}, "OpenGL's {} {} has been deleted", kind().noun, name_);
    }
}

bool Mirror::put(const Array& array) {
    require_current();
    if (held_ && is_same_view(*held_, array)) {
        return false;
    }
    evaluate(array);
    const Binding binding(api_, object_kind_.point, name_);
    held_.reset();
    was_shared_ = false;
    write(array);
    held_ = array;
    return true;
}

Array Mirror::get() {
    require_current();
    if (!held_) {
        const Binding binding(api_, object_kind_.point, name_);
        was_shared_ = false;
        held_ = read();
    }
    return *held_;
}

Device* Mirror::sharing_device() {
    if (device_ && !wrapped_) {
        api_.context.finish();
        wrapped_ = wrap(device_->context());
    }
    return device_ && *wrapped_ ? device_.get() : nullptr;
}

Device* Mirror::sharing_device_for(const Array& array) {
    return array.storage().device() == device_.get() ? sharing_device() : nullptr;
}

void Mirror::lend(const std::function<void(cl_mem)>& enqueue) {
    cl_mem object = wrapped_->get();
    const auto release = [&] {
        const cl_int status =
            clEnqueueReleaseGLObjects(device_->queue(), 1, &object, 0, nullptr, nullptr);
        device_->finish();
        return status;
    };
    api_.context.finish();
    check(clEnqueueAcquireGLObjects(device_->queue(), 1, &object, 0, nullptr, nullptr),
          "clEnqueueAcquireGLObjects");
    try {
        enqueue(object);
    } catch (...) {
        release();
        throw;
    }
    check(release(), "clEnqueueReleaseGLObjects");
    was_shared_ = true;
}

}  // namespace pinion::tcl::gl
