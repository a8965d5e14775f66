#pragma once

// Memory that is kept for reuse, because allocating it costs more than most kernels.

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/ref.hpp"
#include "runtime/opencl.hpp"

namespace pinion {

/// One piece of memory: a device buffer, host bytes, or both when host bytes are pinned.
struct Memory {
    cl_mem buffer = nullptr;
    std::byte* bytes = nullptr;
    std::size_t size = 0;
};

class Block;

/// Keeps freed memory by size class. A subclass says how to get and release it, and must call
/// `trim` in its destructor.
class Pool : public Counted {
public:
    /// Throws `PINION MEMORY`, with the sizes, if the memory cannot be had.
    Block allocate(std::size_t bytes);

    /// Releases all that is not in use.
    void trim();

protected:
    /// `place` names the memory in messages.
    Pool(std::string place, std::size_t largest_block);

    virtual std::size_t capacity() const = 0;
    /// Gives a size of 0 when memory has run out.
    virtual Memory acquire(std::size_t bytes) = 0;
    virtual void release(const Memory& memory) noexcept = 0;
    /// Reports changes in the bytes in use and the bytes kept.
    virtual void count(std::ptrdiff_t /*live*/, std::ptrdiff_t /*pooled*/) noexcept {}

private:
    friend class Block;

    std::size_t keep_limit() const;
    std::size_t size_class(std::size_t bytes) const;
    Memory reuse(std::size_t size);
    Memory acquire_within_capacity(std::size_t size);
    void take_back(const Memory& memory) noexcept;
    void account(std::ptrdiff_t live, std::ptrdiff_t pooled) noexcept;

    std::string place_;
    std::size_t largest_block_;
    std::size_t live_ = 0;
    std::size_t pooled_ = 0;
    std::unordered_map<std::size_t, std::vector<Memory>> free_;
};

/// Memory on loan from a pool. A device block may go back while its queue still uses it, because
/// the queue runs in order; whoever gives it to another queue holds it until that work ends.
class Block {
public:
    Block() = default;
    Block(Ref<Pool> pool, const Memory& memory) : pool_(std::move(pool)), memory_(memory) {}
    Block(Block&& other) noexcept
        : pool_(std::move(other.pool_)), memory_(std::exchange(other.memory_, {})) {}
    Block& operator=(Block other) noexcept {
        std::swap(pool_, other.pool_);
        std::swap(memory_, other.memory_);
        return *this;
    }
    ~Block() {
        if (pool_) {
            pool_->take_back(memory_);
        }
    }

    explicit operator bool() const { return static_cast<bool>(pool_); }
    cl_mem buffer() const { return memory_.buffer; }
    std::byte* bytes() const { return memory_.bytes; }
    std::size_t size() const { return memory_.size; }

private:
    Ref<Pool> pool_;
    Memory memory_;
};

/// Sets the function that frees values which nothing uses any more. A pool calls it before it
/// takes more memory.
void set_reclaimer(void (*reclaimer)());
void reclaim();

}  // namespace pinion
