#pragma once

// Kernels without barriers or vector types, which the host runs from the same text:
//
//     struct Kernels : PlainKernels {
//     #define kernel
//     #define global
//     #include "image/topic/file.cl"
//     #undef kernel
//     #undef global
//     };

#include <algorithm>
#include <tuple>

#include "array/core/array.hpp"

namespace pinion {

/// The names that OpenCL C gives a kernel.
// NOLINTBEGIN(readability-identifier-naming)
struct PlainKernels {
    using uchar = std::uint8_t;
    using uint = std::uint32_t;
    using ulong = std::uint64_t;

    std::int64_t item = 0;

    std::int64_t get_global_id(int /*dimension*/) const { return item; }
    static int min(int a, int b) { return std::min(a, b); }
    static int max(int a, int b) { return std::max(a, b); }
    static int clamp(int value, int low, int high) { return std::clamp(value, low, high); }
};
// NOLINTEND(readability-identifier-naming)

/// A file of plain kernels and where it runs: on the host, if `device` is null.
class PlainProgram {
public:
    PlainProgram(Device* device, const KernelSource& source, Defines defines = {},
                 std::size_t group_size = 256)
        : device_(device),
          source_(&source),
          defines_(std::move(defines)),
          group_size_(group_size) {}

    /// Runs `count` work-items of the kernel `name`, which is `body` on the host. The kernel's
    /// first parameter gets `count`. Arrays must be dense from offset 0, and are written where it
    /// says so.
    template <class Kernels, class Count, class... Parameters, class... Arguments>
    void run(std::string_view name, void (Kernels::*body)(Count, Parameters...), std::int64_t count,
             const Arguments&... arguments) const {
        if (device_ != nullptr) {
            device_->launch(
                device_->kernel(*source_, name, defines_),
                Range::covering(static_cast<std::size_t>(count), device_->group_size(group_size_)),
                {static_cast<Count>(count), on_device<Parameters>(arguments)...});
            return;
        }
        const auto loop = [&](Parameters... converted) {
            for (Kernels kernels; kernels.item < count; ++kernels.item) {
                (kernels.*body)(static_cast<Count>(count), converted...);
            }
        };
        loop(on_host<Parameters>(arguments)...);
    }

private:
    template <class Parameter, class Argument>
    KernelArg on_device(const Argument& argument) const {
        if constexpr (!std::is_pointer_v<Parameter>) {
            return static_cast<Parameter>(argument);
        } else if constexpr (std::is_const_v<std::remove_pointer_t<Parameter>>) {
            return argument.input(*device_);
        } else {
            return argument.output(*device_);
        }
    }

    template <class Parameter, class Argument>
    static Parameter on_host(const Argument& argument) {
        using Target = std::remove_pointer_t<Parameter>;
        if constexpr (!std::is_pointer_v<Parameter>) {
            return static_cast<Parameter>(argument);
        } else if constexpr (std::is_const_v<Target>) {
            return argument.template host_data<Target>();
        } else {
            return argument.template writable_host_data<Target>();
        }
    }

    Device* device_;
    const KernelSource* source_;
    Defines defines_;
    std::size_t group_size_;
};

}  // namespace pinion
