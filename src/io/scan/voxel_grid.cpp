#include "io/scan/voxel_grid.hpp"

#include <algorithm>
#include <cmath>

#include "io/input_file.hpp"

namespace pinion {

ImageInfo volume_info(std::string format, Shape shape) {
    if (*std::min_element(shape.begin(), shape.end()) < 1) {
        throw damaged_file(format, fmt::format("it claims a shape of {}", describe(shape)));
    }
    checked_size(shape);
    const bool is_series = shape[0] > 1;
    if (!is_series) {
        shape.erase(0);
    }
    return {std::move(format), {DType::uint8, shape}, {.axes = is_series ? "tzyx" : "zyx"}};
}

void VoxelGrid::anchor_middle(const Shape& shape) {
    index.clear();
    for (std::size_t axis = shape.size() - steps.size(); axis < shape.size(); ++axis) {
        index.push_back(static_cast<double>(shape[axis] - 1) / 2);
    }
}

void VoxelGrid::place(ImageInfo& info) const {
    const auto in_own_axes = [&](const Vector3& vector, double length) {
        Vector3 own{};
        for (std::size_t i = 0; i < 3; ++i) {
            own[i] = plainest_near(nifti_signs[i] * vector[2 - i] / length, precision);
        }
        return own;
    };
    Calibration& calibration = info.calibration;
    Vector3 first = anchor;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
        const Vector3& step = steps[axis];
        const double length = length_of_vector(step);
        if (!std::isfinite(length) || length == 0) {
            throw damaged_file(info.format, "it gives a voxel no size");
        }
        const double stated = lengths.empty() ? length : std::abs(lengths[axis]);
        const bool agrees = std::abs(stated - length) < 1e-5 * length;
        calibration.spacing.push_back(plainest_near(agrees ? stated : length, precision));
        calibration.direction.push_back(in_own_axes(step, length));
        first = moved_along(first, step, index.empty() ? 0 : -index[axis]);
    }
    calibration.unit = unit;
    if (std::isfinite(length_of_vector(first))) {
        const Vector3 origin = in_own_axes(first, 1);
        calibration.origin.assign(origin.begin(), origin.end());
    } else {
        calibration.direction.clear();
    }
}

}  // namespace pinion
