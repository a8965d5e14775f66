#pragma once

#include <cstdint>
#include <string>

namespace pinion {

/// What `pinion::configure` sets. Each thread has its own, which start from the environment.
struct Settings {
    /// Work on fewer elements than this stays on the host, unless its data is on the device.
    std::int64_t host_limit = std::int64_t{1} << 13;
    /// The most bytes that each pool keeps for reuse; negative means a quarter of its memory.
    std::int64_t pool_limit = -1;
    /// The most bytes that arrays may hold on a device; negative means all that it has.
    std::int64_t memory_limit = -1;
    /// The most bytes that a file may decode to.
    std::int64_t file_limit = std::int64_t{1} << 32;
    /// Where built programs are kept between runs; empty means nowhere.
    std::string cache_folder;
    /// The most bytes of programs that are kept there.
    std::int64_t cache_limit = std::int64_t{1} << 28;
};

Settings& settings();

/// The bytes that arrays may hold on a device that has `device_memory`.
std::size_t usable_memory(std::size_t device_memory);

}  // namespace pinion
