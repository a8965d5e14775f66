#include "io/nifti/analyze.hpp"

#include <cmath>

#include "io/archive/archive.hpp"
#include "io/scan/pairs.hpp"

namespace pinion {
namespace {

/// Those with one for each axis run from columns to slices.
namespace analyze {
constexpr std::size_t extents = 42;
constexpr std::size_t unit = 56;
constexpr std::size_t spacing = 80;
constexpr std::size_t slope = 112;
constexpr std::size_t intercept = 116;
/// Each has the greatest and then the least.
constexpr std::size_t real_range = 124;
constexpr std::size_t stored_range = 140;
constexpr std::size_t origin = 253;
}  // namespace analyze

/// The 4x4 matrix `mat` takes indices from 1 to NIfTI's coordinates. The older `M` has x reversed.
std::optional<VoxelGrid> grid_in_matrix(const std::string& path) {
    const std::unique_ptr<Archive> archive = open_mat(path, true);
    for (const auto& [name, sign] : {std::pair("mat", 1), std::pair("M", -1)}) {
        const std::optional<Item> item = archive->read(name, {});
        const Array* const matrix = item ? std::get_if<Array>(&*item) : nullptr;
        if (matrix == nullptr || matrix->rank() < 2 || matrix->extent(0) != 4 ||
            matrix->extent(1) != 4 || matrix->size() == 0 || is_complex(matrix->type())) {
            continue;
        }
        // A series has one for each volume.
        const Numbers cells = numbers_in(*matrix);
        const std::size_t step = cells.size() / 16;
        const auto column = [&, x_sign = sign](std::size_t i) {
            return Vector3{x_sign * cells[i * step], cells[(4 + i) * step], cells[(8 + i) * step]};
        };
        return VoxelGrid{{column(2), column(1), column(0)}, column(3), {-1, -1, -1}};
    }
    return std::nullopt;
}

/// The origin is a voxel's indices, from 1. Others use those bytes for text.
std::optional<VoxelGrid> grid_at_origin(const Fields& header) {
    VoxelGrid grid;
    for (std::size_t axis = 3; axis-- > 0;) {
        const int origin = header.at<std::int16_t>(analyze::origin + 2 * axis);
        const int extent = header.at<std::int16_t>(analyze::extents + 2 * axis);
        const double step = std::abs(header.at<float>(analyze::spacing + 4 * axis));
        if (origin <= -extent || origin >= 2 * extent || step == 0) {
            return std::nullopt;
        }
        grid.steps.emplace_back()[axis] = axis == 0 ? -step : step;
        grid.index.push_back(origin - 1);
    }
    return grid.index == Numbers{-1, -1, -1} ? std::nullopt : std::optional(grid);
}

}  // namespace

SampleScale analyze_scale(const Fields& header) {
    const double slope = header.at<float>(analyze::slope);
    const double intercept = header.at<float>(analyze::intercept);
    if (std::isfinite(slope) && slope != 0) {
        return {slope, std::isfinite(intercept) ? intercept : 0};
    }
    const double least = header.at<float>(analyze::real_range + 4);
    const double least_stored = header.at<std::int32_t>(analyze::stored_range + 4);
    const double ratio = (header.at<float>(analyze::real_range) - least) /
                         (header.at<std::int32_t>(analyze::stored_range) - least_stored);
    return std::isnormal(ratio) ? SampleScale{ratio, least - ratio * least_stored} : SampleScale();
}

std::string analyze_unit(const Fields& header) {
    const std::string unit = header.text(analyze::unit, 4).substr(0, 2);
    return unit == "mm" || unit == "cm" || unit == "um" ? unit : "";
}

std::optional<VoxelGrid> analyze_grid(const Fields& header, const std::string& path) {
    std::optional<VoxelGrid> grid;
    if (const std::optional<std::string> matrix = find_beside(path, ".mat")) {
        grid = naming_file(*matrix, [&] { return grid_in_matrix(*matrix); });
    }
    return grid ? grid : grid_at_origin(header);
}

}  // namespace pinion
