#pragma once

#include <memory>

#include "runtime/device.hpp"
#include "tcl/opencl/events/event_loop.hpp"
#include "tcl/opencl/platform/device.hpp"

namespace pinion::tcl::opencl {

struct Context final : Object {
    static const HandleKind handle_kind;

    Context(Handle<cl_context> owned, Devices its_devices)
        : Object(handle_kind), devices(std::move(its_devices)), context(std::move(owned)) {}
    ~Context() override;

    cl_context get() const { return context.get(); }
    const DeviceObject& first_device() const { return *devices.front(); }

    /// Makes the host memory that is allocated from now on the fastest for this context.
    void pin_host_memory() const;

    /// Throws, as a failure of `call`, unless the device is one of this context's.
    void require_device(const DeviceObject& device, std::string_view call) const;

    /// Throws, as a failure of `call`, unless the object is of this context. Some drivers do not
    /// check, and crash.
    void require_same(const Context& other, const Object& object, std::string_view call) const {
        if (other.get() != get()) {
            throw foreign_object(object, call);
        }
    }

    Devices devices;
    Handle<cl_context> context;
    /// The device on which Pinion's arrays live, if this is its context.
    Ref<Device> array_device;
    std::unique_ptr<ErrorListener> listener;

private:
    static Error foreign_object(const Object& object, std::string_view call);
};

}  // namespace pinion::tcl::opencl
