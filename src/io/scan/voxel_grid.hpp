#pragma once

// From a scan's own account of its axes and its place to Pinion's.

#include "io/scan/calibration.hpp"

namespace pinion {

/// NIfTI's x and y point right and forwards, and DICOM's, which Pinion uses, left and back. By z, y
/// and x.
inline constexpr Vector3 nifti_signs{1, -1, -1};

/// Of volumes, slices, rows and columns, without the axis t if there is one volume. The type is
/// left to the caller.
ImageInfo volume_info(std::string format, Shape shape);

/// Each vector is NIfTI's x, y and z. The lists have an entry for each axis of space, in the
/// array's order.
struct VoxelGrid {
    /// From one voxel to the next.
    std::vector<Vector3> steps;
    /// Where the point at `index` lies, which is otherwise the first voxel's centre.
    Vector3 anchor{};
    Numbers index;
    /// The steps' lengths, if the file has those too. They are taken where they agree.
    Numbers lengths;
    /// Of the file's numbers, relative to them.
    double precision = float32_tolerance;
    std::string unit = "mm";

    /// Anchors the middle of an image whose last axes are those of space.
    void anchor_middle(const Shape& shape);

    /// Gives the image its spacing, unit, origin and direction.
    void place(ImageInfo& info) const;
};

}  // namespace pinion
