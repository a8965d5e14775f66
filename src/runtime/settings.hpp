#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace pinion {

/// The ways in which Pinion saves time. Turning one off changes no result, but for the order of a
/// sum of reals.
enum class Mechanism : std::uint8_t {
    fusion,
    inlining,
    masks,
    numbers,
    rows,
    cache,
    replay,
    loops
};

inline constexpr std::array<std::string_view, 8> mechanism_names{
    "fusion", "inlining", "masks", "numbers", "rows", "cache", "replay", "loops"};

inline constexpr std::int64_t default_host_limit = std::int64_t{1} << 13;

/// What `pinion::configure` sets. Each thread has its own, which start from the environment.
struct Settings {
    /// Work on fewer elements than this stays on the host, unless its data is on the device.
    std::int64_t host_limit = default_host_limit;
    /// The milliseconds of work that the host may do in a thread's warm-up.
    std::int64_t warm_up = 1000;
    /// The milliseconds that one loop may take, over all its runs, before it may become a kernel.
    std::int64_t loop_limit = 100;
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
    /// A bit for each mechanism that is off.
    std::int64_t disabled = 0;
};

Settings& settings();

/// For a new thread that works for another: starts its settings from `chosen`. It then does not
/// read the environment, which a script may be changing.
void adopt_settings(const Settings& chosen);

inline bool is_enabled(Mechanism mechanism) {
    return (settings().disabled >> static_cast<int>(mechanism) & 1) == 0;
}

/// The bytes that arrays may hold on a device that has `device_memory`.
std::size_t usable_memory(std::size_t device_memory);

}  // namespace pinion
