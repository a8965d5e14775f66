#pragma once

#include "io/item.hpp"
#include "io/slabs.hpp"

namespace pinion {

/// A box within an array, as a user asks for it. Axes without an entry are taken to their ends.
struct Cutout {
    /// -1 is the last position.
    Dims start;
    /// The most positions along each axis.
    Dims count;

    bool is_everything() const { return start.empty() && count.empty(); }

    /// Checks it, and gives it with an exact entry for each axis of `shape`.
    Cutout within(const Shape& shape) const;
};

/// Refuses any cutout of an item that is no array.
Item cutout_of(Item item, const Cutout& cutout);

/// Reads only the slab that the cutout lies in.
Array read_cutout(SlabSource& source, const Cutout& cutout);

}  // namespace pinion
