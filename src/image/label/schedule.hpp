#pragma once

#include "array/device/handwritten.hpp"
#include "base/arithmetic.hpp"
#include "image/label/bits.cl.hpp"
#include "image/label/plane_vectors.cl.hpp"

namespace pinion {

/// How kernels share out a plane, as words of 32 bits or as vectors of 4-byte pixels. A tile is
/// the share of one work-group, which on a CPU is a single work-item.
struct PlaneSchedule {
    explicit PlaneSchedule(const Device& device)
        : group(tile_group_size(device)),
          span(device.is_cpu() ? 1024 : 1),
          lanes(device.is_cpu() ? 16 : 4),
          stores(device.is_cpu() ? 2048 : 4) {}

    std::int64_t word_tiles(std::int64_t size) const { return divide_up(size, 32 * span * group); }
    std::int64_t vector_tiles(std::int64_t size) const {
        return divide_up(size, lanes * stores * group);
    }

    /// Adds SPAN, the words for each work-item, and bits.cl and plane_vectors.cl. GROUP must come
    /// first.
    void add_to(Defines& defines) const {
        defines.add("SPAN", span).add("LANES", lanes).add("STORES", stores);
        defines.add(bits_cl).add(plane_vectors_cl);
    }

    std::int64_t group;
    std::int64_t span;
    std::int64_t lanes;
    std::int64_t stores;
};

}  // namespace pinion
