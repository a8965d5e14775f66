#include "runtime/device.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <mutex>

#include "runtime/device_memory.hpp"
#include "runtime/far_fill.hpp"
#include "runtime/finish.hpp"
#include "runtime/gl_sharing.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/loop_guard.hpp"
#include "runtime/postponed_checks.hpp"
#include "runtime/thread_end.hpp"

namespace pinion {
namespace {

// A script can queue work far faster than it runs, and the driver keeps a record of each command.
constexpr std::size_t most_unfinished_commands = 1024;

// Nothing can interrupt a wait for the queue. So a command counts as one more for each millisecond
// or so that its bytes take, and a loop over large arrays is stopped as soon as one over small.
std::size_t weight_of_command(const DeviceInfo& device, std::size_t bytes) {
    return 1 + bytes / (std::size_t{1} << (device.shares_host_memory ? 24 : 29));
}

// Some drivers hold commands back until a flush, which is worth its cost only for long work.
constexpr std::size_t least_bytes_to_flush = std::size_t{1} << 22;

// An upload that is held back needs a copy of its bytes.
std::size_t weight_of_held_upload(std::size_t bytes) {
    return 1 + (bytes >> 16);
}

std::size_t traffic_of(std::span<const KernelArg> arguments) {
    std::size_t traffic = 0;
    for (const KernelArg& argument : arguments) {
        traffic += argument.traffic();
    }
    return traffic;
}

void set_argument(const Kernel& kernel, cl_uint index, const KernelArg& argument) {
    check(clSetKernelArg(kernel.handle.get(), index, argument.size(), argument.value()),
          "clSetKernelArg");
}

// A GPU's context costs hundreds of megabytes, so each device has one, kept until the process ends.
cl_context shared_context(const DeviceInfo& info) {
    static std::mutex mutex;
    static auto& contexts = *new std::unordered_map<cl_device_id, Handle<cl_context>>;
    const std::lock_guard lock(mutex);
    Handle<cl_context>& context = contexts[info.id];
    if (!context) {
        context = GlSharingScope::create_context(info);
    }
    if (!context) {
        const std::array<cl_context_properties, 3> properties{
            CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(info.platform), 0};
        context = create("clCreateContext", clCreateContext, properties.data(), 1U, &info.id,
                         nullptr, nullptr);
    }
    return context.get();
}

// NaN if the driver does not say.
double seconds_taken(cl_event event) {
    const auto time = [&](cl_profiling_info key) {
        return query<cl_ulong>("clGetEventProfilingInfo", clGetEventProfilingInfo, event, key);
    };
    try {
        check(clWaitForEvents(1, &event), "clWaitForEvents");
        const cl_ulong start = time(CL_PROFILING_COMMAND_START);
        return static_cast<double>(time(CL_PROFILING_COMMAND_END) - start) * 1e-9;
    } catch (const Error&) {
        return std::numeric_limits<double>::quiet_NaN();
    }
}

}  // namespace

Device::Device(const DeviceInfo& info)
    : info_(info),
      context_(shared_context(info)),
      queue_(create("clCreateCommandQueue", clCreateCommandQueue, context_, info.id,
                    cl_command_queue_properties{0})),
      compiler_(context_, info),
      backlog_(compiler_, context_, queue_.get()) {
    pool_ = make_device_pool(*this);
    pin_host_memory(context_, info.id);
}

Device::~Device() = default;

std::size_t Device::group_size(std::size_t wanted) const {
    return std::bit_floor(std::min({wanted, info_.max_group_size, group_limit()}));
}

cl_command_queue Device::queue() {
    backlog_.send_all();
    return queue_.get();
}

cl_command_queue Device::lend_queue() {
    queue_is_lent_ = true;
    return queue();
}

const Kernel& Device::kernel(const KernelSource& source, std::string_view name,
                             const Defines& defines) {
    const Kernel& kernel = compiler_.declare(source, name, defines);
    if (!kernel.handle && may_hold_commands()) {
        compiler_.start(kernel);
    } else {
        compiler_.complete(kernel);
    }
    return kernel;
}

const Kernel& Device::built_kernel(const KernelSource& source, std::string_view name,
                                   const Defines& defines) {
    const Kernel& kernel = compiler_.declare(source, name, defines);
    compiler_.complete(kernel);
    return kernel;
}

bool Device::is_built(const Kernel& kernel) {
    if (compiler_.is_building(kernel)) {
        return false;
    }
    compiler_.complete(kernel);
    return true;
}

const Kernel* Device::recall(const std::string& key) const {
    const auto found = remembered_.find(key);
    return found != remembered_.end() ? found->second : nullptr;
}

void Device::remember(std::string key, const Kernel& kernel) {
    // Each routine has keys of its own, and a script may make routines without end.
    constexpr std::size_t most_keys = 16384;
    if (remembered_.size() == most_keys) {
        remembered_.clear();
    }
    remembered_.emplace(std::move(key), & kernel);
}

// Profiling slows every launch on some drivers, so it has a queue of its own.
cl_command_queue Device::profiling_queue() {
    if (!profiling_queue_) {
        profiling_queue_ = create("clCreateCommandQueue", clCreateCommandQueue, context_, info_.id,
                                  cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
    }
    return profiling_queue_.get();
}

// Nothing throws once the command is queued: the caller would take its target for unchanged. A
// device that has failed says so at the next wait.
template <class Enqueue>
void Device::submit(std::string_view call, std::string_view kind, const Kernel* kernel,
                    std::size_t bytes, Enqueue enqueue) {
    check_devices_usable();
    if (Trace* trace = Trace::active()) {
        finish();
        Handle<cl_event> event;
        const auto timed = [&] { return enqueue(profiling_queue(), event.receive()); };
        check_on(*this, retry_with_empty_pools(timed), call);
        const double seconds = seconds_taken(event.get());
        // Should the wait for the event be refused, later work must still come after it.
        finish_queue(profiling_queue());
        trace->add({.kind = kind,
                    .name = kernel != nullptr ? kernel->name : "",
                    .source = kernel != nullptr ? kernel->generated : "",
                    .bytes = bytes,
                    .seconds = seconds});
        return;
    }
    if (unfinished_commands_ >= most_unfinished_commands) {
        finish();
    }
    check_on(*this, retry_with_empty_pools([&] { return enqueue(queue_.get(), nullptr); }), call);
    unfinished_commands_ += weight_of_command(info_, bytes);
    if (bytes >= least_bytes_to_flush) {
        clFlush(queue_.get());
    }
}

bool Device::may_hold_commands() const {
    return info_.driver.builds_in_background && !queue_is_lent_ && Trace::active() == nullptr;
}

// Whether a command must join the backlog. If not, the backlog is empty and the kernel is built.
bool Device::must_hold(const Kernel* kernel, std::size_t weight,
                       std::span<const KernelArg> arguments) {
    if (backlog_.empty() && (kernel == nullptr || kernel->handle)) {
        return false;
    }
    check_devices_usable();
    // Any other kernel may be gone, or have other arguments, by the time that its turn comes.
    if ((kernel == nullptr || compiler_.owns(*kernel)) && may_hold_commands() &&
        backlog_.weight() + weight <= most_unfinished_commands) {
        backlog_.send_ready();
        const bool must_wait =
            !backlog_.empty() || (kernel != nullptr && compiler_.is_building(*kernel));
        if (must_wait && backlog_.reserve(arguments)) {
            return true;
        }
    }
    backlog_.send_all();
    if (kernel != nullptr) {
        compiler_.complete(*kernel);
    }
    return false;
}

void Device::launch(const Kernel& kernel, const Range& range,
                    std::span<const KernelArg> arguments) {
    if (std::find(range.global.begin(), range.global.end(), 0U) != range.global.end()) {
        return;
    }
    const std::size_t weight = weight_of_command(info_, traffic_of(arguments));
    const bool is_held = must_hold(&kernel, weight, arguments);
    check_groups_fit(kernel, range);
    if (is_held) {
        backlog_.add({& kernel, weight, [this, & kernel, range, held = HeldArguments(arguments)] {
                          send_launch(kernel, range, held.all());
                      }});
    } else {
        send_launch(kernel, range, arguments);
    }
    ++stats().commands;
    ++stats().launches;
}

// Gives the buffers that it made for records, which must last until the launch is queued.
std::vector<Handle<cl_mem>> Device::set_arguments(const Kernel& kernel,
                                                  std::span<const KernelArg> arguments) {
    std::vector<Handle<cl_mem>> records;
    cl_uint index = 0;
    for (const KernelArg& argument : arguments) {
        if (!argument.is_record() || info_.driver.takes_records) {
            set_argument(kernel, index++, argument);
            continue;
        }
        records.push_back(create("clCreateBuffer", clCreateBuffer, context_,
                                 cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR},
                                 argument.size(), const_cast<void*>(argument.value())));
        set_argument(kernel, index++, records.back().get());
    }
    return records;
}

void Device::send_launch(const Kernel& kernel, const Range& range,
                         std::span<const KernelArg> arguments) {
    const std::size_t items = range.global[0];
    const std::size_t most_items = info_.driver.most_items_in_launch;
    if (items <= most_items || !compiler_.owns(kernel)) {
        send_piece(kernel, range, nullptr, arguments);
        return;
    }
    const std::size_t group = range.local[0];
    const std::size_t piece_items = std::max(most_items - most_items % group, group);
    const Kernel& twin = compiler_.twin_for_pieces(kernel, piece_items);
    Range piece = range;
    piece.dimensions = 3;
    for (std::size_t number = 0; number * piece_items < items; ++number) {
        piece.global[0] = std::min(piece_items, items - number * piece_items);
        const std::array<std::size_t, 3> offset{0, number, items / group};
        send_piece(twin, piece, offset.data(), arguments);
    }
}

void Device::send_piece(const Kernel& kernel, const Range& range, const std::size_t* offset,
                        std::span<const KernelArg> arguments) {
    const std::vector<Handle<cl_mem>> records = set_arguments(kernel, arguments);
    std::optional<LoopReport> report;
    if (info_.driver.cuts_loops_short && compiler_.owns(kernel)) {
        report.emplace(context_);
        set_argument(kernel, static_cast<cl_uint>(arguments.size()), report->argument());
    }
    std::array<std::size_t, 3> group = range.local;
    if (range.kind == Range::Groups::any) {
        group[0] = std::min(group[0], std::bit_floor(kernel.max_group_size));
    }
    const std::size_t* local = group[0] != 0 ? group.data() : nullptr;
    submit("clEnqueueNDRangeKernel", "kernel", & kernel, traffic_of(arguments),
           [&](cl_command_queue on, cl_event* event) {
               return clEnqueueNDRangeKernel(on, kernel.handle.get(), range.dimensions, offset,
                                             range.global.data(), local, 0, nullptr, event);
           });
    if (report) {
        report->await(*this, queue_.get(), kernel);
    }
}

void Device::upload(cl_mem buffer, std::size_t offset, const void* from, std::size_t bytes) {
    if (bytes == 0) {
        return;
    }
    const std::size_t weight = weight_of_held_upload(bytes);
    if (must_hold(nullptr, weight, std::array{KernelArg(buffer)})) {
        std::string copy(static_cast<const char*>(from), bytes);
        backlog_.add({nullptr, weight, [=, this, copy = std::move(copy)] {
                          send_upload(buffer, offset, copy.data(), bytes);
                      }});
    } else {
        send_upload(buffer, offset, from, bytes);
    }
    ++stats().commands;
    ++stats().uploads;
    stats().bytes_uploaded += static_cast<std::int64_t>(bytes);
}

void Device::send_upload(cl_mem buffer, std::size_t offset, const void* from, std::size_t bytes) {
    submit("clEnqueueWriteBuffer", "upload", nullptr, bytes,
           [&](cl_command_queue on, cl_event* event) {
               return clEnqueueWriteBuffer(on, buffer, CL_TRUE, offset, bytes, from, 0, nullptr,
                                           event);
           });
}

void Device::download(cl_mem buffer, std::size_t offset, void* to, std::size_t bytes) {
    if (bytes == 0) {
        return;
    }
    backlog_.send_all();
    make_postponed_checks(*this);
    submit("clEnqueueReadBuffer", "download", nullptr, bytes,
           [&](cl_command_queue on, cl_event* event) {
               return clEnqueueReadBuffer(on, buffer, CL_TRUE, offset, bytes, to, 0, nullptr,
                                          event);
           });
    unfinished_commands_ = 0;
    ++stats().commands;
    ++stats().downloads;
    stats().bytes_downloaded += static_cast<std::int64_t>(bytes);
}

void Device::fill(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* pattern,
                  std::size_t pattern_size) {
    if (bytes == 0) {
        return;
    }
    if (is_far_fill(offset + bytes)) {
        const auto make_piece = [&](std::size_t size) {
            Block piece = allocate(size);
            fill(piece.buffer(), 0, size, pattern, pattern_size);
            return piece;
        };
        fill_in_pieces(bytes, make_piece,
                       [&](const Block& piece, std::size_t done, std::size_t size) {
                           copy(piece.buffer(), 0, buffer, offset + done, size);
                       });
        return;
    }
    const std::size_t weight = weight_of_command(info_, bytes);
    if (must_hold(nullptr, weight, std::array{KernelArg(buffer)})) {
        std::string copy(static_cast<const char*>(pattern), pattern_size);
        backlog_.add({nullptr, weight, [=, this, copy = std::move(copy)] {
                          send_fill(buffer, offset, bytes, copy.data(), pattern_size);
                      }});
    } else {
        send_fill(buffer, offset, bytes, pattern, pattern_size);
    }
    ++stats().commands;
}

void Device::send_fill(cl_mem buffer, std::size_t offset, std::size_t bytes, const void* pattern,
                       std::size_t pattern_size) {
    submit("clEnqueueFillBuffer", "fill", nullptr, bytes,
           [&](cl_command_queue on, cl_event* event) {
               return clEnqueueFillBuffer(on, buffer, pattern, pattern_size, offset, bytes, 0,
                                          nullptr, event);
           });
}

void Device::copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset,
                  std::size_t bytes) {
    if (bytes == 0) {
        return;
    }
    const std::size_t weight = weight_of_command(info_, 2 * bytes);
    if (must_hold(nullptr, weight, std::array{KernelArg(from), KernelArg(to)})) {
        backlog_.add(
            {nullptr, weight, [=, this] { send_copy(from, from_offset, to, to_offset, bytes); }});
    } else {
        send_copy(from, from_offset, to, to_offset, bytes);
    }
    ++stats().commands;
}

void Device::send_copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset,
                       std::size_t bytes) {
    submit("clEnqueueCopyBuffer", "copy", nullptr, 2 * bytes,
           [&](cl_command_queue on, cl_event* event) {
               return clEnqueueCopyBuffer(on, from, to, from_offset, to_offset, bytes, 0, nullptr,
                                          event);
           });
}

void Device::flush() noexcept {
    if (in_forked_child()) {
        return;
    }
    try {
        backlog_.send_all();
    } catch (const std::exception&) {
        // The command that failed is still first in the backlog.
    }
    clFlush(queue_.get());
}

void Device::settle() noexcept {
    flush();
    finish_queue(queue_.get());
}

void Device::finish() {
    check_devices_usable();
    backlog_.send_all();
    unfinished_commands_ = 0;
    check(finish_queue(queue_.get()), "clFinish");
}

}  // namespace pinion
