#pragma once

// The lines and the circles in a 2-D mask, as tables with the strongest first. Each has more votes
// than `threshold`, which by default is half of the most. Angles and radii must rise.

#include "image/label/measure.hpp"

namespace pinion {

struct HoughChoice {
    std::optional<double> threshold;
    std::optional<std::int64_t> count;
};

/// One for each degree, from a quarter turn back to just short of a quarter turn on.
Array usual_line_angles();

/// The columns angle, distance and votes. Of two lines that are within both `min_distance` and
/// `min_angle` of each other, only the stronger is listed.
std::vector<Column> hough_lines(const Array& mask, const Array& angles, std::int64_t min_distance,
                                double min_angle, const HoughChoice& choice);

/// The columns centre, radius and votes. Likewise for circles whose rows, columns and radii are all
/// within `min_distance`, which by default is the least radius.
std::vector<Column> hough_circles(const Array& mask, const Array& radii,
                                  std::optional<std::int64_t> min_distance,
                                  const HoughChoice& choice);

}  // namespace pinion
