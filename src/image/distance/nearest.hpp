#pragma once

// The search for each pixel's nearest site, in one plane.
//
// Squared distances separate by axis. After the pass along an axis, a pixel at x holds the least
// of (x - k)^2 + before[k] over its line. The first k that gives it never falls as x rises, so the
// answers at two pixels bracket those between them, and a line takes O(n log n) steps at worst.
//
// Squares are float32, in units of the spacing of the axis in hand. With equal spacing they are
// whole numbers, and exact up to a distance of 4096 pixels.

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

struct AxisPass {
    std::int64_t length;
    /// How far apart a line's pixels lie.
    std::int64_t stride;
    /// Converts the squares of the pass before to this axis's units.
    float rescale;
    /// In the last pass, the axis's spacing: it gives distances. In the others, 0.
    float unit;
};

struct SiteSearch {
    /// `bool`
    Array mask;
    /// The value of the sites in the mask.
    bool site;
    bool wants_positions;
    /// From the last axis to the first.
    std::vector<AxisPass> passes;
};

struct NearestSites {
    /// float32; Inf where there is no site.
    Array distances;
    /// int32, in row-major order; any pixel's where there is no site.
    std::optional<Array> positions;

    static NearestSites allocate(const SiteSearch& search);
};

NearestSites find_sites_on_host(const SiteSearch& search);
NearestSites find_sites_on_device(Device& device, const SiteSearch& search);

}  // namespace pinion
