#include "array/product/blas_room.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "base/error.hpp"
#include "base/room.hpp"

namespace pinion {
namespace {

/// A thread's buffer and its stack. The library's code takes less than one more.
constexpr std::size_t blas_block_megabytes = 136;

std::size_t blas_blocks() {
    const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 64U);
    for (const char* name : {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"}) {
        const char* const text = std::getenv(name);
        if (const std::size_t threads = text != nullptr ? std::strtoul(text, nullptr, 10) : 0) {
            return std::min(threads, cores) + 1;
        }
    }
    return cores + 1;
}

}  // namespace

bool has_room_for_blas() {
    static std::atomic<bool> had_room = false;
    if (!had_room && could_allocate(blas_blocks(), blas_block_megabytes << 20)) {
        had_room = true;
    }
    return had_room;
}

void check_room_for_blas() {
    if (!has_room_for_blas()) {
        throw Error({"MEMORY"},
                    "out of memory on the host: linear algebra needs {} MiB to start, or less with "
                    "fewer OPENBLAS_NUM_THREADS",
                    blas_blocks() * blas_block_megabytes);
    }
}

}  // namespace pinion
