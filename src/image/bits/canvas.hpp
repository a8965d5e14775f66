#pragma once

#include <bit>

#include "array/core/placement.hpp"
#include "image/bits/bits.hpp"
#include "image/border.hpp"
#include "image/plain_kernel.hpp"

namespace pinion {

/// words.cl, for the host.
// NOLINTBEGIN(readability-identifier-naming)
struct WordKernels : PlainKernels {
    static constexpr int BORDER_CONSTANT = static_cast<int>(Border::constant);

    static uint bitselect(uint a, uint b, uint takes_b) { return (a & ~takes_b) | (b & takes_b); }
    static int popcount(uint bits) { return std::popcount(bits); }
    static std::int64_t inside_position(int position, int extent, int border) {
        return pinion::inside_position(position, extent, static_cast<Border>(border));
    }

#define LANES 1
#define kernel
#define global
#include "image/bits/words.cl"
#undef LANES
#undef kernel
#undef global
};
// NOLINTEND(readability-identifier-naming)

/// Refuses a packed image whose rows or words a kernel's `int` could not index.
void check_packed_size(std::int64_t width, double bytes);

/// A layout for packed images of one shape as a vector of 32-bit words, with margins, so that a
/// stencil reads at fixed offsets and needs no test for the edge.
class Canvas {
public:
    /// Margins are in pixels, for each spatial axis. The image must not be empty. `cost` is for
    /// each word, over all the steps that will be taken.
    Canvas(const Bits& image, const Dims& before, const Dims& after, HostCost cost);

    /// The image with its border in the margins. With `flip`, these two complement every bit.
    Array extend(const Bits& image, const Boundary& boundary, bool flip = false) const;
    /// The image whose first pixel is in the word `origin`.
    Bits trim(const Array& words, std::int64_t origin, bool flip = false) const;

    /// The words between neighbours along a spatial axis other than the last.
    std::int64_t stride(std::size_t axis) const { return strides_[axis + (has_channels_ ? 1 : 0)]; }
    /// The words that hold the image and its margins. A canvas has two vectors and more after them.
    std::int64_t used() const { return used_; }

    Device* device() const { return device_; }
    const PlainProgram& program() const { return program_; }
    /// The words that one work-item takes.
    std::int64_t lanes() const;

private:
    Device* device_;
    PlainProgram program_;
    DType type_;
    bool has_channels_;
    std::int64_t width_;
    /// Of the words, with their channels first.
    Shape shape_;
    Strides strides_;
    std::int64_t row_words_ = 0;
    std::int64_t used_ = 0;
    /// The Margins of each axis.
    Array axes_;
};

}  // namespace pinion
