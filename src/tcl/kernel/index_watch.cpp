#include "tcl/kernel/index_watch.hpp"

#include "runtime/postponed_checks.hpp"

namespace pinion::tcl::opencl {
namespace {

struct Failure {
    cl_uint array = 0;
    cl_uint zero = 0;
    cl_long index = 0;
    cl_ulong length = 0;
};

// The failure, and the spare vector after it.
constexpr std::size_t failure_bytes = 2 * sizeof(cl_long16);

constexpr std::size_t most_sound_patterns = 1024;

std::optional<Error> read_failure(cl_command_queue queue, cl_mem buffer, std::string_view kernel,
                                  std::span<const std::string> arrays) {
    Failure failure;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(failure), &failure, 0, nullptr,
                              nullptr),
          "clEnqueueReadBuffer");
    if (failure.array == 0) {
        return std::nullopt;
    }
    return Error({"VALUE", "INDEX"}, "index {} is out of range in the kernel {}: {} has length {}",
                 failure.index, kernel, arrays[failure.array - 1], failure.length);
}

}  // namespace

cl_mem IndexWatch::buffer() {
    if (!buffer_) {
        std::array<std::byte, failure_bytes> zeros{};
        buffer_ = create("clCreateBuffer", clCreateBuffer, device_->context(),
                         cl_mem_flags{CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR}, zeros.size(),
                         static_cast<void*>(zeros.data()));
    }
    return buffer_.get();
}

std::optional<Error> IndexWatch::outcome(std::optional<std::string> pattern) {
    if (pattern && sound_patterns_.contains(*pattern)) {
        return std::nullopt;
    }
    // Unless the buffer proves clean, the next launch gets a new one.
    Handle<cl_mem> buffer = std::exchange(buffer_, {});
    try {
        if (auto error = read_failure(device_->queue(), buffer.get(), kernel_, arrays_)) {
            return error;
        }
    } catch (const Error&) {
        postpone_check(*device_,
                       [queue = device_->queue(), buffer, kernel = kernel_, arrays = arrays_] {
                           return read_failure(queue, buffer.get(), kernel, arrays);
                       });
        return std::nullopt;
    }
    buffer_ = std::move(buffer);
    if (sound_patterns_.size() == most_sound_patterns) {
        sound_patterns_.clear();
    }
    if (pattern) {
        sound_patterns_.insert(std::move(*pattern));
    }
    return std::nullopt;
}

}  // namespace pinion::tcl::opencl
