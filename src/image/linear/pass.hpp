#pragma once

// One pass of a linear filter over an image that is not empty, and the ways to run it.
//
// Every way adds the same terms in the same order: from zero, by fused multiply-adds, through the
// non-zero weights in row-major order. So they give the same bits, wherever a pixel lies.

#include <optional>

#include "image/linear/filters.hpp"

namespace pinion {

/// Up to this size, adding each box afresh is quicker than the extra passes of running sums.
inline constexpr std::int64_t most_direct_box = 63;

struct Pass {
    /// The last pass of a filter that gives `type` with about `terms` terms for each sample. Its
    /// result may still have to be rounded to that type.
    static Pass of(const Array& image, Boundary boundary, DType type, std::int64_t terms);

    /// A pass before this one, which neither divides nor rounds.
    Pass earlier() const { return {device, boundary, real, real}; }

    /// Moves on to the pass after one with `taps`, which has filtered a constant border too.
    void follow(const Taps& taps);

    /// border.cl and rounding.cl, for a kernel that reads `image`.
    Defines defines(const Array& image, Defines border) const;

    /// A number as a kernel's argument of type REAL.
    KernelArg argument(double number) const;

    /// Numbers as a vector of type `real` on the host.
    Array reals(std::span<const double> numbers) const;

    /// Null for the host.
    Device* device;
    Boundary boundary;
    /// The type of the sums.
    DType real;
    /// That, or an integer of 8 or 16 bits.
    DType result;
    double divisor = 1;
};

/// The weights of a window, in row-major order, with an extent for each spatial axis.
struct Stencil {
    Shape shape;
    std::vector<double> weights;
};

// These two take any image, and choose among the ways below.
Array correlate_directly(const Array& image, const Stencil& stencil, const Pass& pass);
Array correlate_along(const Array& image, std::size_t axis, const Taps& taps, const Pass& pass);

/// For any rank and window, on the host or a device.
Array correlate_generally(const Array& image, const Stencil& stencil, const Pass& pass);

/// For any number of taps along any axis, on a GPU. Gives nothing if the device does not suit.
std::optional<Array> correlate_lines(const Array& image, std::size_t axis, const Taps& taps,
                                     const Pass& pass);

}  // namespace pinion
