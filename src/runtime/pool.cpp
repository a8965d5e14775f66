#include "runtime/pool.hpp"

#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

thread_local void (*thread_reclaimer)() = nullptr;

std::ptrdiff_t signed_size(const Memory& memory) {
    return static_cast<std::ptrdiff_t>(memory.size);
}

}  // namespace

void set_reclaimer(void (*reclaimer)()) {
    thread_reclaimer = reclaimer;
}

void reclaim() {
    if (thread_reclaimer != nullptr) {
        thread_reclaimer();
    }
}

Pool::Pool(std::string place, std::size_t largest_block)
    : place_(std::move(place)), largest_block_(largest_block) {}

Block Pool::allocate(std::size_t bytes) {
    if (bytes > largest_block_) {
        throw Error({"MEMORY"},
                    "out of memory on {}: asked for {} bytes, and one array may have {}", place_,
                    bytes, largest_block_);
    }
    const std::size_t size = size_class(bytes);
    // Beside the work on a large block, looking for dead arrays costs nothing, and it keeps them
    // from counting toward the peak.
    constexpr std::size_t large = std::size_t{4} << 20;
    Memory memory = size < large ? reuse(size) : Memory{};
    if (memory.size == 0) {
        reclaim();
        memory = reuse(size);
    }
    if (memory.size == 0) {
        memory = acquire_within_capacity(size);
    }
    if (memory.size == 0) {
        trim();
        memory = acquire_within_capacity(size);
    }
    if (memory.size == 0) {
        throw Error({"MEMORY"}, "out of memory on {}: asked for {} bytes, with {} of {} in use",
                    place_, bytes, live_, capacity());
    }
    account(signed_size(memory), 0);
    return {Ref<Pool>(this), memory};
}

void Pool::trim() {
    for (const auto& [size, list] : free_) {
        for (const Memory& memory : list) {
            release(memory);
            account(0, -signed_size(memory));
        }
    }
    free_.clear();
}

std::size_t Pool::keep_limit() const {
    const std::int64_t limit = settings().pool_limit;
    return limit < 0 ? capacity() / 4 : static_cast<std::size_t>(limit);
}

// Eight classes for each power of two waste an eighth at most. With pooling off, sizes are exact,
// so that a checker such as Oclgrind sees an overrun of one element.
std::size_t Pool::size_class(std::size_t bytes) const {
    constexpr std::size_t smallest = 256;
    if (keep_limit() == 0) {
        return std::max<std::size_t>(bytes, 1);
    }
    const std::size_t step = std::max(std::bit_floor(bytes) / 8, smallest);
    return std::min(std::max(round_up(bytes, step), smallest), largest_block_);
}

Memory Pool::reuse(std::size_t size) {
    const auto found = free_.find(size);
    if (found == free_.end() || found->second.empty()) {
        return {};
    }
    const Memory memory = found->second.back();
    found->second.pop_back();
    account(0, -signed_size(memory));
    return memory;
}

// Drivers and kernels that allocate on first use would grant far more than they have.
Memory Pool::acquire_within_capacity(std::size_t size) {
    return live_ + pooled_ + size <= capacity() ? acquire(size) : Memory{};
}

void Pool::take_back(const Memory& memory) noexcept {
    account(-signed_size(memory), 0);
    if (memory.size > keep_limit()) {
        release(memory);
        return;
    }
    // What was freed last is the likeliest to be wanted next.
    if (pooled_ + memory.size > keep_limit()) {
        trim();
    }
    try {
        free_[memory.size].push_back(memory);
        account(0, signed_size(memory));
    } catch (const std::bad_alloc&) {
        release(memory);
    }
}

void Pool::account(std::ptrdiff_t live, std::ptrdiff_t pooled) noexcept {
    live_ += static_cast<std::size_t>(live);
    pooled_ += static_cast<std::size_t>(pooled);
    count(live, pooled);
}

}  // namespace pinion
