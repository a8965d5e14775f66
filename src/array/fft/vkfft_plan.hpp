#pragma once

#include <memory>

#include "array/fft/fft.hpp"

namespace pinion {

/// The transform of each of `rows` dense rows.
struct Transform {
    std::size_t length;
    std::size_t rows;
    DType type;
    Direction direction;
    /// The most work-items in a group of its kernels.
    std::size_t largest_group;

    std::size_t bytes() const { return length * rows * size_of(type); }
    bool operator==(const Transform& other) const = default;
};

/// VkFFT's kernels and tables for one transform on one device, which must outlive it.
class VkfftPlan {
public:
    VkfftPlan(Device& device, const Transform& transform);
    VkfftPlan(const VkfftPlan&) = delete;
    VkfftPlan& operator=(const VkfftPlan&) = delete;
    ~VkfftPlan();

    const Transform& transform() const { return transform_; }
    /// About how much of the device's memory the plan holds.
    std::size_t table_bytes() const;

    /// Does not wait, and leaves `input` as it is.
    void run(cl_mem input, cl_mem output);

private:
    struct State;

    Device& device_;
    Transform transform_;
    std::unique_ptr<State> state_;
};

}  // namespace pinion
