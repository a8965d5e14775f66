#include "tcl/kernel/index_watch.hpp"

namespace pinion::tcl::opencl {
namespace {

// The failure, and the spare vector after it.
constexpr std::size_t failure_bytes = 2 * sizeof(cl_long16);

constexpr std::size_t most_sound_patterns = 1024;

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

std::optional<IndexWatch::Failure> IndexWatch::outcome(std::optional<std::string> pattern) {
    if (pattern && sound_patterns_.contains(*pattern)) {
        return std::nullopt;
    }
    // Unless the buffer proves clean, the next launch gets a new one.
    Handle<cl_mem> buffer = std::exchange(buffer_, {});
    Failure failure;
    check(clEnqueueReadBuffer(device_->queue(), buffer.get(), CL_TRUE, 0, sizeof(failure), &failure,
                              0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    if (failure.array != 0) {
        return failure;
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
