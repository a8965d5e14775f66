#include <sstream>

#include "image/distance/distance.hpp"
#include "image/label/label.hpp"
#include "image/label/outlines.hpp"
#include "image/shapes/extras.hpp"
#include "image/shapes/hull.hpp"
#include "lang/functions/image/columns.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
OutlineMode from_value(const Value& value) {
    return static_cast<OutlineMode>(choose("mode", value.text(), {"thick", "inner", "outer"}));
}

namespace {

// Of a list, or of one text with spaces between them.
std::vector<std::string> words_in(const Value& value) {
    std::vector<std::string> words;
    if (const List* const items = value.get_if<List>()) {
        for (const Value& item : *items) {
            words.push_back(item.text());
        }
    } else if (!value.is_absent()) {
        std::istringstream text(value.text());
        for (std::string word; text >> word;) {
            words.push_back(word);
        }
    }
    return words;
}

List measure_as_dict(const Array& labels, const std::optional<Array>& image,
                     const std::optional<std::vector<double>>& spacing, const Value& extra) {
    return dict_of_columns(measure_with(words_in(extra), labels, image, spacing));
}

constexpr std::array object_rows{
    image_function<label>("label", "mask, connectivity=1, *, channels=",
                          "A number from 1 for each connected component, in raster order."),
    image_function<remove_small>("remove_small", "mask, n, connectivity=1, *, channels=",
                                 "Without the components of fewer than n pixels."),
    image_function<clear_border>("clear_border", "mask, connectivity=1, *, channels=",
                                 "Without the components that reach the border."),
    image_function<keep_marked>("keep_marked", "mask, marker, connectivity=1, *, channels=",
                                "The components in which a marker has a non-zero pixel."),
    image_function<fill_holes>("fill_holes", "mask, connectivity=1, *, channels=",
                               "With the background that does not reach the border filled."),
    image_function<outlines>("outlines", R"(labels, connectivity=1, *, mode="thick", channels=)",
                             "The pixels that have a neighbour with another label."),
    image_function<convex_hull>("convex_hull", "mask, *, channels=",
                                "With the convex hull of a mask, or of each label, filled."),
    function<measure_as_dict>(
        "measure", "labels, img=, *, spacing=, extra=",
        "A dict of columns, such as area, centroid, box_min and mean, with a row for each label."),
    image_function<distance>("distance", "mask, spacing=1, *, channels=",
                             "The Euclidean distance from each pixel to the nearest zero."),
    image_function<expand_labels>(
        "expand_labels", "labels, distance=1, *, spacing=1, channels=",
        "With each zero replaced by the nearest label within a distance."),
};

}  // namespace

extern const FunctionGroup object_functions{"Objects and distances", object_rows};

}  // namespace pinion
