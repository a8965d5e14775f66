#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <unordered_map>

#include "base/ref.hpp"
#include "runtime/activity.hpp"
#include "runtime/backlog.hpp"
#include "runtime/discovery.hpp"
#include "runtime/groups.hpp"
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

    /// The queue, with all the commands so far in it.
    cl_command_queue queue();
    /// The same for a script, which may use it at any time. No command is held back from then on.
    cl_command_queue lend_queue();

    /// Whether kernels should use the schedules for a CPU.
    bool is_cpu() const { return info_.prefers_cpu_schedule; }

    /// The largest power of two up to `wanted` that the device allows in a work-group, and
    /// `with_fitting_groups` too. It may be 1. Use few different sizes: PoCL compiles a kernel
    /// again for each.
    std::size_t group_size(std::size_t wanted) const;

    /// The kernel `name` of `source` with `defines` before it, built on first use. Contraction is
    /// off, and float64 is on where the device has it. It may still be building, but can be
    /// launched.
    const Kernel& kernel(const KernelSource& source, std::string_view name,
                         const Defines& defines = {});
    /// The same for a caller that needs its handle, its limits or its errors.
    const Kernel& built_kernel(const KernelSource& source, std::string_view name,
                               const Defines& defines = {});

    /// Whether a kernel of this device can be launched without waiting for its build. Throws if
    /// that has failed.
    bool is_built(const Kernel& kernel);

    /// Waits until it is built, for a caller that needs its limits.
    void wait_for(const Kernel& kernel) { compiler_.complete(kernel); }

    /// A kernel that was remembered under `key`, or null. This spares generating its source.
    const Kernel* recall(const std::string& key) const;
    void remember(std::string key, const Kernel& kernel);

    /// Does not wait. An empty range does nothing. One of billions of work-items goes in pieces, if
    /// the kernel is from `kernel`; it must then not ask for the number of its groups or items.
    void launch(const Kernel& kernel, const Range& range, std::span<const KernelArg> arguments);
    void launch(const Kernel& kernel, const Range& range,
                std::initializer_list<KernelArg> arguments) {
        launch(kernel, range, std::span(arguments.begin(), arguments.size()));
    }

    Block allocate(std::size_t bytes) { return pool_->allocate(bytes); }
    void trim() { pool_->trim(); }

    /// The host's bytes are free to use after either of these.
    void upload(cl_mem buffer, std::size_t offset, const void* from, std::size_t bytes);
    void download(cl_mem buffer, std::size_t offset, void* to, std::size_t bytes);

    /// These two do not wait. A pattern's size is a power of two up to 128.
    void fill(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* pattern,
              std::size_t pattern_size);
    void copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset,
              std::size_t bytes);

    /// Sets the device to work on all the commands so far. A failure shows at the next wait.
    void flush() noexcept;
    void finish();
    /// As `finish`, but it reports nothing.
    void settle() noexcept;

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
    std::vector<Handle<cl_mem>> set_arguments(const Kernel& kernel,
                                              std::span<const KernelArg> arguments);
    void send_piece(const Kernel& kernel, const Range& range, const std::size_t* offset,
                    std::span<const KernelArg> arguments);
    void send_launch(const Kernel& kernel, const Range& range,
                     std::span<const KernelArg> arguments);
    void send_upload(cl_mem buffer, std::size_t offset, const void* from, std::size_t bytes);
    void send_fill(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* pattern,
                   std::size_t pattern_size);
    void send_copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset,
                   std::size_t bytes);
    bool may_hold_commands() const;
    bool must_hold(const Kernel* kernel, std::size_t weight, std::span<const KernelArg> arguments);
    cl_command_queue profiling_queue();

    const DeviceInfo& info_;
    cl_context context_;
    Handle<cl_command_queue> queue_;
    Handle<cl_command_queue> profiling_queue_;
    Ref<Pool> pool_;
    Compiler compiler_;
    Backlog backlog_;
    std::unordered_map<std::string, const Kernel*> remembered_;
    std::unordered_map<const void*, Ref<Counted>> attachments_;
    std::size_t unfinished_commands_ = 0;
    bool queue_is_lent_ = false;
};

}  // namespace pinion
