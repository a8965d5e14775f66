#pragma once

#include <optional>

#include "array/core/array.hpp"

namespace pinion {

/// `values[mask]`, for two arrays of one shape, before it is compacted.
class Selection final : public Counted {
public:
    Selection(const Array& values, const Array& mask)
        : values_(values.with_mark(Mark::none)), mask_(mask.with_mark(Mark::none)) {}

    const Array& values() const { return values_; }
    const Array& mask() const { return mask_; }

    /// The vector that it stands for. Finding its length waits for the device.
    const Array& compacted();

private:
    Array values_;
    Array mask_;
    std::optional<Array> compacted_;
};

using SelectionPtr = Ref<Selection>;

}  // namespace pinion
