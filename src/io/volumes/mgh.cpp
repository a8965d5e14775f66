#include "io/scan/derived_source.hpp"
#include "io/scan/fields.hpp"
#include "io/scan/raw_source.hpp"
#include "io/scan/units.hpp"
#include "io/scan/voxel_grid.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace {

/// Where its fields are. Those with one for each axis run from columns to volumes.
namespace mgh {
constexpr std::size_t extents = 4;
constexpr std::size_t type = 20;
constexpr std::size_t is_placed = 28;
constexpr std::size_t spacing = 30;
constexpr std::size_t directions = 42;
constexpr std::size_t centre = 78;
constexpr std::size_t samples = 284;
}  // namespace mgh

DType mgh_type(std::int32_t code) {
    switch (code) {
        case 0:
            return DType::uint8;
        case 1:
            return DType::int32;
        case 3:
            return DType::float32;
        case 4:
            return DType::int16;
        case 10:
            return DType::uint16;
        default:
            throw Error({"FILE", "FORMAT"}, "an MGH file of data type {} is not supported", code);
    }
}

VoxelGrid mgh_grid(const Fields& header, const Shape& shape) {
    const auto vector_at = [&](std::size_t offset) {
        return Vector3{header.at<float>(offset), header.at<float>(offset + 4),
                       header.at<float>(offset + 8)};
    };
    const Vector3 spacing = vector_at(mgh::spacing);
    VoxelGrid grid{.anchor = vector_at(mgh::centre)};
    for (std::size_t axis = 3; axis-- > 0;) {
        grid.steps.push_back(
            moved_along({}, vector_at(mgh::directions + 12 * axis), spacing[axis]));
        grid.lengths.push_back(spacing[axis]);
    }
    // Its centre is half a voxel past the middle.
    grid.anchor_middle(shape);
    for (double& position : grid.index) {
        position += 0.5;
    }
    return grid;
}

/// The scan's settings may follow its samples.
void read_mgh_settings(InputFile& file, std::size_t start, ImageInfo& info) {
    constexpr std::array names{"tr", "flip_angle", "te", "ti", "fov"};
    if (file.size() < start + 4 * names.size()) {
        return;
    }
    file.seek(start);
    const Fields settings = Fields::read(file, 4 * names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        info.tags.push_back({names[i], Array(settings.real(4 * i))});
    }
    if (const double milliseconds = settings.real(0);
        milliseconds > 0 && info.calibration.has_axis('t')) {
        info.calibration.interval = in_unit(milliseconds, "ms", "s");
    }
}

}  // namespace

bool is_mgh(std::string_view head) {
    return head.starts_with(std::string_view("\0\0\0\1\0", 5));
}

std::unique_ptr<ImageSource> open_mgh(InputFile& file, const ImageChoice& choice) {
    file.allow_seeking();
    const Fields header = Fields::read(file, mgh::samples);
    Shape shape;
    for (std::size_t axis = 0; axis < 4; ++axis) {
        shape.insert(0, header.at<std::int32_t>(mgh::extents + 4 * axis));
    }
    ImageInfo info = volume_info("MGH", shape);
    const RawRun run{mgh::samples, shape.product(), mgh_type(header.at<std::int32_t>(mgh::type)),
                     true};
    if (header.at<std::int16_t>(mgh::is_placed) != 0) {
        mgh_grid(header, shape).place(info);
    } else {
        // Programs agree on the default size, but not on its directions.
        info.calibration.spacing = {1, 1, 1};
        info.calibration.unit = "mm";
    }
    read_mgh_settings(file, run.start + run.count * size_of(run.type), info);
    return page_of(open_raw_image(file, std::move(info), {run}), choice.page);
}

}  // namespace pinion
