#include "runtime/host_memory.hpp"

#include <algorithm>
#include <vector>

#include "base/system_libc.hpp"
#include "runtime/finish.hpp"

namespace pinion {
namespace {

constexpr std::size_t smallest_pinned = std::size_t{1} << 20;
constexpr std::size_t large_page = std::size_t{1} << 21;
constexpr std::size_t widest_type = 128;

class HostPool final : public Pool {
public:
    HostPool() : Pool("the host", physical_memory()) {}
    HostPool(cl_context context, cl_device_id device) : HostPool() {
        queue_ = create("clCreateCommandQueue", clCreateCommandQueue, context, device,
                        cl_command_queue_properties{0});
        context_ = Handle<cl_context>::share(context);
    }
    ~HostPool() override { trim(); }

    /// The context that it pins for, or null.
    cl_context context() const { return context_.get(); }

    /// It will lend no more, so it need not keep what comes back.
    void retire() {
        is_retired_ = true;
        trim();
    }

private:
    std::size_t capacity() const override { return is_retired_ ? 0 : physical_memory(); }

    Memory acquire(std::size_t bytes) override {
        if (context_ && bytes >= smallest_pinned && !in_forked_child()) {
            if (const Memory pinned = acquire_pinned(bytes); pinned.size != 0) {
                return pinned;
            }
        }
        const std::size_t alignment = bytes >= large_page ? large_page : widest_type;
        void* block = allocate_aligned(alignment, bytes);
        if (block == nullptr) {
            return {};
        }
        if (bytes >= large_page) {
            prefer_large_pages(block, bytes);
        }
        return {nullptr, static_cast<std::byte*>(block), bytes};
    }

    // OpenCL has no call to pin memory: drivers pin what they allocate for a mapped buffer.
    Memory acquire_pinned(std::size_t bytes) {
        cl_mem buffer =
            clCreateBuffer(context_.get(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr);
        if (buffer == nullptr) {
            return {};
        }
        void* mapped =
            clEnqueueMapBuffer(queue_.get(), buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                               bytes, 0, nullptr, nullptr, nullptr);
        if (mapped == nullptr) {
            clReleaseMemObject(buffer);
            return {};
        }
        return {buffer, static_cast<std::byte*>(mapped), bytes};
    }

    void release(const Memory& memory) noexcept override {
        if (memory.buffer == nullptr) {
            free_aligned(memory.bytes);
        } else if (!in_forked_child()) {
            clEnqueueUnmapMemObject(queue_.get(), memory.buffer, memory.bytes, 0, nullptr, nullptr);
            finish_queue(queue_.get());
            clReleaseMemObject(memory.buffer);
        }
    }

    Handle<cl_context> context_;
    Handle<cl_command_queue> queue_;
    bool is_retired_ = false;
};

/// Blocks come from the last pool. The first does not pin.
using HostPools = std::vector<Ref<HostPool>>;

// A plain pointer, so that nothing calls the driver from a destructor at exit.
thread_local HostPools* thread_pools = nullptr;

HostPools& host_pools() {
    if (thread_pools == nullptr) {
        thread_pools = new HostPools{make_ref<HostPool>()};
    }
    return *thread_pools;
}

HostPools::iterator find_pool(HostPools& pools, cl_context context) {
    return std::find_if(pools.begin(), pools.end(),
                        [&](const Ref<HostPool>& pool) { return pool->context() == context; });
}

}  // namespace

Block allocate_host(std::size_t bytes) {
    return host_pools().back()->allocate(bytes);
}

void pin_host_memory(cl_context context, cl_device_id device) {
    HostPools& pools = host_pools();
    if (const auto found = find_pool(pools, context); found != pools.end()) {
        std::rotate(found, found + 1, pools.end());
    } else if (query<cl_bool>("clGetDeviceInfo", clGetDeviceInfo, device,
                              CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE) {
        pools.push_back(make_ref<HostPool>(context, device));
        pools.front()->trim();
    }
}

void unpin_host_memory(cl_context context) noexcept {
    if (thread_pools == nullptr) {
        return;
    }
    if (const auto found = find_pool(*thread_pools, context); found != thread_pools->end()) {
        (*found)->retire();
        thread_pools->erase(found);
    }
}

void trim_host_memory() {
    for (const Ref<HostPool>& pool : host_pools()) {
        pool->trim();
    }
}

void close_host_memory() {
    delete std::exchange(thread_pools, nullptr);
}

}  // namespace pinion
