#include "runtime/device_memory.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

/// The memory that arrays hold on one device.
struct Occupancy final : Counted {
    std::size_t bytes = 0;
    /// Those that the pool keeps as well.
    std::unordered_map<cl_mem, Handle<cl_mem>> buffers;
};

class DevicePool final : public Pool {
public:
    DevicePool(cl_context context, const DeviceInfo& info, Occupancy& occupancy)
        : Pool(info.name, info.max_allocation),
          context_(context),
          memory_(info.memory),
          occupancy_(&occupancy) {}
    ~DevicePool() override { trim(); }

private:
    std::size_t capacity() const override { return usable_memory(memory_); }

    Memory acquire(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        cl_mem buffer = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        if (is_shortage(status)) {
            return {};
        }
        check(status, "clCreateBuffer");
        occupancy_->buffers.emplace(buffer, Handle<cl_mem>(buffer));
        return {buffer, nullptr, bytes};
    }

    void release(const Memory& memory) noexcept override {
        occupancy_->buffers.erase(memory.buffer);
    }

    void count(std::ptrdiff_t live, std::ptrdiff_t pooled) noexcept override {
        occupancy_->bytes += static_cast<std::size_t>(live);
        Stats& totals = stats();
        totals.bytes_live += live;
        totals.bytes_pooled += pooled;
        totals.bytes_peak = std::max(totals.bytes_peak, totals.bytes_live);
    }

    cl_context context_;
    std::size_t memory_;
    Ref<Occupancy> occupancy_;
};

}  // namespace

Ref<Pool> make_device_pool(Device& device) {
    return Ref<Pool>(
        new DevicePool(device.context(), device.info(), device.attachment<Occupancy>()));
}

void release_device_memory(Device& device) noexcept {
    device.attachment<Occupancy>().buffers.clear();
}

// A driver frees a buffer only when the commands that use it have ended.
void empty_pools() {
    finish_devices();
    trim_pools();
}

std::size_t free_memory(Device& device) {
    reclaim();
    const std::size_t usable = usable_memory(device.info().memory);
    return usable - std::min(usable, device.attachment<Occupancy>().bytes);
}

void check_on(Device& device, cl_int status, std::string_view call) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        throw Error({"MEMORY"}, "out of memory on {}: its driver refused {} bytes of {}",
                    device.info().name, device.attachment<Occupancy>().bytes, device.info().memory);
    }
    check(status, call);
}

}  // namespace pinion
