#include "array/linalg/kernel_call.hpp"

#include "array/device/handwritten.hpp"
#include "array/device/macros.cl.hpp"
#include "array/linalg/field.cl.hpp"

namespace pinion {

Defines field_defines(const Device& device, DType type) {
    Defines defines;
    defines.add("IS_COMPLEX", is_complex(type) ? 1 : 0)
        .add("USES_PTX", runs_ptx(device) ? 1 : 0)
        .add(macros_cl)
        .add(field_cl);
    return defines;
}

KernelCall& KernelCall::reads(const Array& view) {
    return with(view.input(*device_)).with_layout(view);
}

KernelCall& KernelCall::writes(const Array& view) {
    return with(view.output(*device_)).with_layout(view);
}

KernelCall& KernelCall::may_read(const std::optional<Array>& view, std::size_t rank) {
    if (view) {
        return reads(*view);
    }
    arguments_.emplace_back(cl_mem{nullptr});
    arguments_.insert(arguments_.end(), rank + 1, cl_long{0});
    return *this;
}

KernelCall& KernelCall::counts(std::initializer_list<std::int64_t> numbers) {
    for (const std::int64_t number : numbers) {
        with(static_cast<cl_int>(number));
    }
    return *this;
}

KernelCall& KernelCall::with(const KernelArg& argument) {
    arguments_.push_back(argument);
    return *this;
}

KernelCall& KernelCall::with_layout(const Array& view) {
    held_.push_back(view);
    with(cl_long{view.offset()});
    for (const std::int64_t stride : view.strides()) {
        with(cl_long{stride});
    }
    return *this;
}

}  // namespace pinion
