#pragma once

// Analyze is NIfTI's forerunner, and has neither a scale nor a place. SPM keeps them in spare
// fields of its header, and in a MATLAB file beside it.

#include "io/scan/fields.hpp"
#include "io/scan/voxel_grid.hpp"

namespace pinion {

SampleScale analyze_scale(const Fields& header);

/// Empty if the header names none.
std::string analyze_unit(const Fields& header);

/// Of a volume. There is none unless SPM has given it a matrix or an origin.
std::optional<VoxelGrid> analyze_grid(const Fields& header, const std::string& path);

}  // namespace pinion
