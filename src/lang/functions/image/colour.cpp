#include "image/colour/colour.hpp"

#include "image/colour/spaces.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {
namespace {

template <Conversion Which>
Array convert(const Array& image, std::optional<DType> type) {
    return convert_colours(image, Which, type);
}

template <Conversion Which>
constexpr Function conversion(std::string_view name, std::string_view help) {
    return image_function<convert<Which>>(name, "img, *, type=, channels=", help);
}

constexpr std::array colour_rows{
    image_function<grey>("grey", "img, *, keep_channels=0, type=, channels=",
                         "The brightness of each pixel of a colour image."),
    image_function<swap_rgb>("swap_rgb", "img, *, channels=", "Exchanges red and blue."),
    conversion<Conversion::rgb_to_hsv>("rgb_to_hsv", "Hue, saturation and value, from 0 to 1."),
    conversion<Conversion::hsv_to_rgb>("hsv_to_rgb", "The RGB of hue, saturation and value."),
    conversion<Conversion::rgb_to_lab>("rgb_to_lab", "The CIE L*a*b* of sRGB."),
    conversion<Conversion::lab_to_rgb>("lab_to_rgb", "The sRGB of CIE L*a*b*."),
    conversion<Conversion::rgb_to_ycbcr>("rgb_to_ycbcr", "The YCbCr of BT.601, from 16 to 240."),
    conversion<Conversion::ycbcr_to_rgb>("ycbcr_to_rgb", "The RGB of YCbCr."),
};

}  // namespace

extern const FunctionGroup colour_functions{"Colour", colour_rows};

}  // namespace pinion
