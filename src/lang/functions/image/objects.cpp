#include "image/distance/distance.hpp"
#include "image/label/label.hpp"
#include "image/label/measure.hpp"
#include "image/label/outlines.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
OutlineMode from_value(const Value& value) {
    return static_cast<OutlineMode>(choose("mode", value.text(), {"thick", "inner", "outer"}));
}

namespace {

List measure_as_dict(const Array& labels, const std::optional<Array>& image,
                     const std::optional<std::vector<double>>& spacing) {
    List dict;
    for (const auto& [name, values] : measure(labels, image, spacing)) {
        dict.emplace_back(name);
        dict.emplace_back(values);
    }
    return dict;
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
    function<measure_as_dict>(
        "measure", "labels, img=, *, spacing=",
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
