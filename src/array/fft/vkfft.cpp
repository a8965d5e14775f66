#include "array/fft/vkfft.hpp"

#include <algorithm>
#include <list>

#include "array/fft/vkfft_plan.hpp"

namespace pinion {
namespace {

constexpr std::size_t least_group_size = 128;

// A plan holds programs, and for a length with a large prime factor, tables larger than a row.
constexpr std::size_t most_plans = 16;
constexpr std::size_t share_of_memory_for_tables = 16;

/// A device's plans, the most recently used first.
class Plans final : public Counted {
public:
    VkfftPlan& find(Device& device, const Transform& transform) {
        const auto found = std::find_if(plans_.begin(), plans_.end(), [&](const VkfftPlan& plan) {
            return plan.transform() == transform;
        });
        if (found != plans_.end()) {
            plans_.splice(plans_.begin(), plans_, found);
        } else {
            plans_.emplace_front(device, transform);
            drop_oldest(device.info().memory / share_of_memory_for_tables);
        }
        return plans_.front();
    }

private:
    void drop_oldest(std::size_t most_bytes) {
        std::size_t bytes = 0;
        for (const VkfftPlan& plan : plans_) {
            bytes += plan.table_bytes();
        }
        while (plans_.size() > most_plans || (plans_.size() > 1 && bytes > most_bytes)) {
            bytes -= plans_.back().table_bytes();
            plans_.pop_back();
        }
    }

    std::list<VkfftPlan> plans_;
};

}  // namespace

bool suits_vkfft(const Device& device) {
    return device.group_size(least_group_size) == least_group_size;
}

Array vkfft_transform(Device& device, const Array& rows, Direction direction) {
    const auto length = static_cast<std::size_t>(rows.shape().back());
    const Transform transform{length, static_cast<std::size_t>(rows.size()) / length, rows.type(),
                              direction, device.group_size(device.info().max_group_size)};
    Array result(rows.type(), rows.shape());
    cl_mem output = result.writable_buffer(device);
    device.attachment<Plans>().find(device, transform).run(rows.buffer(device), output);
    return result;
}

}  // namespace pinion
