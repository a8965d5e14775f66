#include "runtime/mapping.hpp"

namespace pinion {

Mapping::Mapping(Device& device, cl_mem buffer, std::size_t bytes, cl_map_flags access)
    : queue_(device.queue()), buffer_(buffer) {
    cl_int status = CL_SUCCESS;
    bytes_ = static_cast<std::byte*>(clEnqueueMapBuffer(queue_, buffer, CL_TRUE, access, 0, bytes,
                                                        0, nullptr, nullptr, &status));
    check(status, "clEnqueueMapBuffer");
    ++stats().commands;
}

Mapping::~Mapping() {
    unmap();
}

void Mapping::close() {
    check(unmap(), "clEnqueueUnmapMemObject");
}

cl_int Mapping::unmap() noexcept {
    void* const start = std::exchange(bytes_, nullptr);
    return start != nullptr ? clEnqueueUnmapMemObject(queue_, buffer_, start, 0, nullptr, nullptr)
                            : CL_SUCCESS;
}

}  // namespace pinion
