#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace pinion {

/// Memory for short-lived containers, which stays off the heap until `Bytes` are used up.
template <std::size_t Bytes>
class Arena {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the bytes
    Arena() {}

    std::pmr::memory_resource* get() { return &resource_; }

private:
    alignas(std::max_align_t) std::array<std::byte, Bytes> bytes_;
    std::pmr::monotonic_buffer_resource resource_{&bytes_, Bytes};
};

}  // namespace pinion
