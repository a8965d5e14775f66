#include "image/features/hough.hpp"
#include "image/features/votes.hpp"
#include "image/shapes/contours.hpp"
#include "lang/functions/image/columns.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {
namespace {

List contour_list(const Array& image, std::optional<double> level, std::int64_t connectivity) {
    const std::vector<Array> lines = find_contours(image, level, connectivity);
    return {lines.begin(), lines.end()};
}

Array votes_for_lines(const Array& mask, const std::optional<Array>& angles) {
    return line_votes(mask, angles ? *angles : usual_line_angles());
}

List line_table(const Array& mask, const std::optional<Array>& angles,
                std::optional<double> threshold, std::optional<std::int64_t> count,
                std::int64_t min_distance, double min_angle) {
    return dict_of_columns(hough_lines(mask, angles ? *angles : usual_line_angles(), min_distance,
                                       min_angle, {threshold, count}));
}

List circle_table(const Array& mask, const Array& radii, std::optional<double> threshold,
                  std::optional<std::int64_t> count, std::optional<std::int64_t> min_distance) {
    return dict_of_columns(hough_circles(mask, radii, min_distance, {threshold, count}));
}

constexpr std::array curve_rows{
    function<contour_list>("find_contours", "img, level=, *, connectivity=1",
                           "A list of the lines along which a 2-D image has a level."),
    function<line_table>(
        "hough_lines", "mask, angles=, *, threshold=, count=, min_distance=9, min_angle=0.175",
        "A table of the angles, distances and votes of straight lines, strongest first."),
    function<circle_table>("hough_circles", "mask, radii, *, threshold=, count=, min_distance=",
                           "A table of the centres, radii and votes of circles, strongest first."),
    function<votes_for_lines>(
        "line_votes",
        "mask, angles=", "The Hough transform: the pixels on each line, by distance and angle."),
    function<circle_votes>(
        "circle_votes", "mask, radii",
        "For each radius, the share of the circle about each pixel that is set."),
};

}  // namespace

extern const FunctionGroup curve_functions{"Contours and Hough transforms", curve_rows};

}  // namespace pinion
