#pragma once

// Launching the kernels that follow field.cl, which take views of arrays.

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// field.cl, for float64 or complex128.
Defines field_defines(const Device& device, DType type);

/// A kernel and its arguments so far. A view is passed as its buffer, its offset and its strides.
class KernelCall {
public:
    KernelCall(Device& device, const KernelSource& source, std::string_view name,
               const Defines& defines)
        : device_(&device), kernel_(&device.kernel(source, name, defines)) {}

    KernelCall& reads(const Array& view);
    KernelCall& writes(const Array& view);
    /// A null pointer stands for a view that is absent.
    KernelCall& may_read(const std::optional<Array>& view, std::size_t rank = 1);
    /// Each of these is an `int`.
    KernelCall& counts(std::initializer_list<std::int64_t> numbers);
    KernelCall& with(const KernelArg& argument);

    void run(const Range& range) const { device_->launch(*kernel_, range, arguments_); }

private:
    KernelCall& with_layout(const Array& view);

    Device* device_;
    const Kernel* kernel_;
    std::vector<KernelArg> arguments_;
    // Their memory must not be lent again before the launch.
    std::vector<Array> held_;
};

}  // namespace pinion
