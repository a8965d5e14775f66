#include "runtime/host_memory.hpp"

#include <cstdlib>

namespace pinion {
namespace {

constexpr std::size_t smallest_pinned = std::size_t{1} << 20;
constexpr std::size_t large_page = std::size_t{1} << 21;
constexpr std::size_t widest_type = 128;

class HostPool final : public Pool {
public:
    HostPool() : Pool("the host", physical_memory()) {}
    ~HostPool() override { trim(); }

    bool pins() const { return static_cast<bool>(queue_); }

    void pin_with(cl_context context, cl_device_id device) {
        queue_ = create("clCreateCommandQueue", clCreateCommandQueue, context, device,
                        cl_command_queue_properties{0});
        context_ = Handle<cl_context>::share(context);
        trim();
    }

private:
    std::size_t capacity() const override { return physical_memory(); }

    Memory acquire(std::size_t bytes) override {
        if (pins() && bytes >= smallest_pinned && !in_forked_child()) {
            if (const Memory pinned = acquire_pinned(bytes); pinned.size != 0) {
                return pinned;
            }
        }
        const std::size_t alignment = bytes >= large_page ? large_page : widest_type;
        void* block =
            std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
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
            std::free(memory.bytes);
        } else if (!in_forked_child()) {
            clEnqueueUnmapMemObject(queue_.get(), memory.buffer, memory.bytes, 0, nullptr, nullptr);
            clFinish(queue_.get());
            clReleaseMemObject(memory.buffer);
        }
    }

    Handle<cl_context> context_;
    Handle<cl_command_queue> queue_;
};

// A plain pointer, so that nothing calls the driver from a destructor at exit.
thread_local Ref<HostPool>* thread_pool = nullptr;

HostPool& host_pool() {
    if (thread_pool == nullptr) {
        thread_pool = new Ref<HostPool>(make_ref<HostPool>());
    }
    return **thread_pool;
}

}  // namespace

Block allocate_host(std::size_t bytes) {
    return host_pool().allocate(bytes);
}

void pin_host_memory(cl_context context, cl_device_id device) {
    if (!host_pool().pins() && query<cl_bool>("clGetDeviceInfo", clGetDeviceInfo, device,
                                              CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE) {
        host_pool().pin_with(context, device);
    }
}

void trim_host_memory() {
    host_pool().trim();
}

void close_host_memory() {
    delete std::exchange(thread_pool, nullptr);
}

}  // namespace pinion
