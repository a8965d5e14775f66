#pragma once

// The components of one plane, on the host and on a device.
//
// Both join runs rather than pixels: a run is a stretch of foreground along the last axis. Runs
// are numbered in row-major order, and a union-find keeps the first run of each component as its
// root. So counting the roots numbers the components by their first pixels.

#include <optional>
#include <vector>

#include "array/core/array.hpp"

namespace pinion {

/// An earlier row whose runs may touch those of a given row.
struct NeighbourRow {
    std::int64_t rows_back = 0;
    /// It does not exist for a row that has any of these `RowGrid::edges`.
    std::uint32_t blocking_edges = 0;
    /// Whether runs touch also where one ends just before the other starts.
    bool is_diagonal = false;
};

/// A plane as rows along its last axis, leaving out axes of extent 1.
struct RowGrid {
    RowGrid(const Shape& shape, std::int64_t connectivity);

    /// Bit k says that the row is the first along axis k of `extents`; bit 16 + k, the last.
    std::uint32_t edges(std::int64_t row) const;

    std::int64_t size;
    std::int64_t width = 1;
    /// The other axes, from the last to the first.
    Dims extents;
    std::vector<NeighbourRow> neighbours;
};

struct Components {
    /// `bool`; or integers, of which only equal ones join.
    Array pixels;
    RowGrid grid;
    /// Whether these are the components of the background of a `bool` plane.
    bool is_inverted = false;
};

/// Divides components into heavy and light ones, by how many of their pixels count.
struct Sieve {
    /// The values are those of paint.cl.
    enum class Counted : std::uint8_t { all, marked, on_border };

    Counted counted = Counted::all;
    /// `bool`, for `Counted::marked`.
    std::optional<Array> marker;
    std::int64_t least_heavy = 1;

    // The result for each kind of pixel.
    bool heavy = false;
    bool light = false;
    bool elsewhere = false;
};

Array label_on_host(const Components& components);
Array label_on_device(Device& device, const Components& components);

Array sift_on_host(const Components& components, const Sieve& sieve);
Array sift_on_device(Device& device, const Components& components, const Sieve& sieve);

}  // namespace pinion
