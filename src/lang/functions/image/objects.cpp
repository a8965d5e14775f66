#include "image/label/label.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {
namespace {

constexpr std::array rows{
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
};

}  // namespace

extern const FunctionGroup object_functions{"Objects and distances", rows};

}  // namespace pinion
