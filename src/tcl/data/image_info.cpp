#include "tcl/data/image_info.hpp"

#include <cctype>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/views.hpp"
#include "lang/functions/function.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/data/items.hpp"
#include "tcl/data/texts.hpp"

namespace pinion::tcl {
namespace {

/// In row-major order.
Numbers reals_of(const Array& array) {
    const Array reals = dense_on_host(cast(array, DType::float64));
    return {reals.host_data<double>(), reals.host_data<double>() + reals.size()};
}

std::vector<Vector3> direction_of(const Array& matrix) {
    if (matrix.rank() != 2 || matrix.extent(0) != 3) {
        throw Error({"VALUE", "SHAPE"},
                    "direction must be a matrix with rows for z, y and x, not {}",
                    describe(matrix.shape()));
    }
    const Numbers numbers = reals_of(swap_axes(matrix, 0, 1));
    std::vector<Vector3> columns;
    for (std::size_t i = 0; i < numbers.size(); i += 3) {
        columns.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    }
    return columns;
}

/// From "z y x" or "ZYX".
std::string axes_of(const Value& letters) {
    std::string axes;
    for (const unsigned char letter : letters.text()) {
        if (letter != ' ') {
            axes += static_cast<char>(std::tolower(letter));
        }
    }
    return axes;
}

}  // namespace

Value value_of_info(const ImageInfo& info) {
    const Calibration& calibration = info.calibration;
    Texts axes;
    for (const char letter : calibration.axes) {
        axes.emplace_back(1, letter);
    }
    Members members{{"format", info.format},
                    {"shape", vector_of(info.form.shape)},
                    {"type", std::string(name_of(info.form.type))},
                    {"axes", axes}};
    if (!calibration.spacing.empty()) {
        members.push_back({"spacing", vector_of(calibration.spacing)});
    }
    if (!calibration.unit.empty()) {
        members.push_back({"unit", calibration.unit});
    }
    if (calibration.interval) {
        members.push_back({"interval", Array(*calibration.interval)});
    }
    if (!calibration.origin.empty()) {
        members.push_back({"origin", vector_of(calibration.origin)});
    }
    if (!calibration.direction.empty()) {
        const Array columns = from_memory(calibration.direction.data(), DType::float64,
                                          {std::ssize(calibration.direction), 3});
        members.push_back({"direction", swap_axes(columns, 0, 1)});
    }
    if (!calibration.channels.empty()) {
        members.push_back({"channels", calibration.channels});
    }
    members.push_back({"tags", info.tags});
    return value_of_item(members);
}

ImageInfo info_of(const Value& dict) {
    ImageInfo info{};
    for (const auto& pair : pairs_of(dict)) {
        const std::string key(text_of(pair.first.get()));
        if (key == "shape") {
            info.form.shape = naming_item(key, [&] { return from_value<Dims>(pair.second); });
        }
        set_calibration_key(info.calibration, key, pair.second);
    }
    if (info.form.shape.empty() || info.form.shape.size() != info.calibration.axes.size()) {
        throw Error({"VALUE", "SHAPE"},
                    "info must have a shape, and a letter in axes for each of its extents");
    }
    info.form.has_channels = info.calibration.has_axis('c');
    return info;
}

void set_calibration_key(Calibration& calibration, std::string_view key, const Value& value) {
    if (value.is_absent()) {
        return;
    }
    naming_item(key, [&] {
        if (key == "axes") {
            calibration.axes = axes_of(value);
        } else if (key == "spacing") {
            calibration.spacing = reals_of(from_value<Array>(value));
        } else if (key == "unit") {
            calibration.unit = utf8_of(value.text());
        } else if (key == "interval") {
            calibration.interval = from_value<double>(value);
        } else if (key == "origin") {
            calibration.origin = reals_of(from_value<Array>(value));
        } else if (key == "direction") {
            calibration.direction = direction_of(from_value<Array>(value));
        } else if (key == "channels") {
            calibration.channels = utf8_texts_of(value);
        }
    });
}

}  // namespace pinion::tcl
