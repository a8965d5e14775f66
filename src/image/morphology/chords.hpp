#pragma once

// The least key under any flat element, in a time that grows with its number of chords and the
// logarithm of their length.

#include "image/rank/tiles.hpp"

namespace pinion {

/// A run of cells along a row.
struct Chord {
    Cell start;
    std::int64_t length = 1;
};

/// `cells` are in rising order.
std::vector<Chord> chords_of(const std::vector<Cell>& cells);

Array least_of_chords(const Tiles& tiles, const std::vector<Chord>& chords);

/// The most rows or pixels that a box may extend beyond one, if it extends only that way.
std::int64_t most_extra_rows(const Tiles& tiles);
std::int64_t most_extra_pixels(const Tiles& tiles);

/// Whether the margins of a box of one plane would leave most of a tile for results.
bool suits_one_pass(const Tiles& tiles, const Bounds& box);

/// For a box within one of those limits.
Array least_of_box(const Tiles& tiles, const Bounds& box);

}  // namespace pinion
