#include "image/motion/register.hpp"
#include "image/motion/shift.hpp"
#include "image/motion/tracks.hpp"
#include "lang/functions/image/row.hpp"

namespace pinion {

template <>
DriftAnchor from_value(const Value& value) {
    return static_cast<DriftAnchor>(choose("frame", value.text(), {"first", "previous"}));
}

template <>
MotionModel from_value(const Value& value) {
    return static_cast<MotionModel>(
        choose("model", value.text(), {"shift", "rigid", "similarity", "affine"}));
}

namespace {

constexpr std::array motion_rows{
    image_function<find_shift>(
        "find_shift", "img, reference, *, channels=",
        "How far an image has moved from a reference along each axis, by phase correlation."),
    image_function<find_drift>("find_drift", R"(img, *, against="first", channels=)",
                               "How far each frame of a movie has moved from the first."),
    image_function<register_image>(
        "register_image",
        R"(img, reference, model="rigid", *, spacing=1, start=, min_correlation=0.5, channels=)",
        "The matrix with which affine lays an image on a reference."),
    function<link_spots>("link_spots", "frames, positions, distance, *, gap=0",
                         "For each spot, the number of the track that it belongs to."),
};

}  // namespace

extern const FunctionGroup motion_functions{"Motion", motion_rows};

}  // namespace pinion
