#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <unordered_map>

#include "base/ref.hpp"
#include "runtime/activity.hpp"
#include "runtime/discovery.hpp"
#include "runtime/kernel.hpp"
#include "runtime/pool.hpp"

namespace pinion {

/// A device as one thread uses it: an in-order queue, a memory pool and built kernels.
/// Threads share only its context.
class Device final : public Counted {
public:
    explicit Device(const DeviceInfo& info);
    ~Device() override;

    const DeviceInfo& info() const { return info_; }
    cl_context context() const { return context_; }
    cl_command_queue queue() const { return queue_.get(); }

    /// Whether kernels should use the schedules for a CPU.
    bool is_cpu() const { return info_.prefers_cpu_schedule; }

    /// The largest power of two up to `wanted` that the device allows in a work-group. It may be
    /// 1. Use few different sizes: PoCL compiles a kernel again for each.
    std::size_t group_size(std::size_t wanted) const;

    /// The kernel `name` of `source` with `defines` before it, built on first use. Contraction is
    /// off, and float64 is on where the device has it.
    const Kernel& kernel(const KernelSource& source, std::string_view name,
                         const Defines& defines = {});

    /// A kernel that was remembered under `key`, or null. This spares generating its source.
    const Kernel* recall(const std::string& key) const;
    void remember(std::string key, const Kernel& kernel);

    /// Does not wait. An empty range does nothing.
    void launch(const Kernel& kernel, const Range& range, std::span<const KernelArg> arguments);
    void launch(const Kernel& kernel, const Range& range,
                std::initializer_list<KernelArg> arguments) {
        launch(kernel, range, std::span(arguments.begin(), arguments.size()));
    }

    Block allocate(std::size_t bytes) { return pool_->allocate(bytes); }
    void trim() { pool_->trim(); }

    /// These two wait, so the host's bytes are free to use afterwards.
    void upload(cl_mem buffer, std::size_t offset, const void* from, std::size_t bytes);
    void download(cl_mem buffer, std::size_t offset, void* to, std::size_t bytes);

    /// These two do not wait. A pattern's size is a power of two up to 128.
    void fill(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* pattern,
              std::size_t pattern_size);
    void copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset,
              std::size_t bytes);

    void finish();

    /// The one `T` that lives as long as this device is open, such as a library's plans for it.
    template <class T>
    T& attachment() {
        static char key = 0;
        Ref<Counted>& kept = attachments_[&key];
        if (!kept) {
            kept = Ref<Counted>(new T);
        }
        return static_cast<T&>(*kept);
    }

private:
    template <class Enqueue>
    void submit(std::string_view call, std::string_view kind, const Kernel* kernel,
                std::size_t bytes, Enqueue enqueue);
    cl_command_queue profiling_queue();
    cl_program program(const KernelSource& source, const Defines& defines);

    const DeviceInfo& info_;
    cl_context context_;
    Handle<cl_command_queue> queue_;
    Handle<cl_command_queue> profiling_queue_;
    Ref<Pool> pool_;
    std::unordered_map<std::string, Handle<cl_program>> programs_;
    std::unordered_map<std::string, Kernel> kernels_;
    std::unordered_map<std::string, const Kernel*> remembered_;
    std::unordered_map<const void*, Ref<Counted>> attachments_;
    std::size_t unfinished_commands_ = 0;
};

}  // namespace pinion
