#pragma once

// A cell is a square of 4 pixels, or a cube of 8. Bit a of a corner's number is its step along axis
// a, and bit c of a pattern says whether corner c is in the object. These tables give the length or
// the area of the boundary within a cell, for each pattern.

#include <vector>

namespace pinion {

/// By Crofton's formula, from how often the lines between neighbours cross the boundary.
std::vector<double> crofton_weights(const std::vector<double>& spacing);

/// Of the triangles of marching cubes.
std::vector<double> mesh_weights(const std::vector<double>& spacing);

}  // namespace pinion
