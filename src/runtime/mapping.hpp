#pragma once

#include "runtime/device.hpp"

namespace pinion {

/// While it lives, the host may use the start of a buffer, after all the device's work so far.
/// Nothing is copied if the device shares the host's memory.
class Mapping {
public:
    Mapping(Device& device, cl_mem buffer, std::size_t bytes, cl_map_flags access);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    std::byte* bytes() const { return bytes_; }

    /// Ends it early, and unlike the destructor reports a failure.
    void close();

private:
    cl_int unmap() noexcept;

    cl_command_queue queue_;
    cl_mem buffer_;
    std::byte* bytes_ = nullptr;
};

}  // namespace pinion
