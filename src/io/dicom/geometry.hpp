#pragma once

// Scanners and archives name files and order frames as they like, so only their positions tell how
// they make a volume.

#include "io/dicom/file.hpp"
#include "io/scan/calibration.hpp"

namespace pinion {

/// Where a frame lies. Coordinates are z, y and x, in millimetres.
struct DicomFrame {
    DicomFrame(DicomFile& dicom, std::size_t file_index, std::int64_t frame_index);

    /// Whether both have the same directions, or neither has any.
    bool is_parallel_to(const DicomFrame& other) const;

    /// Among the files of a series, and within that file.
    std::size_t file;
    std::int64_t index;
    ArrayForm form;
    /// Each of these is empty if the file does not say.
    Numbers spacing;
    std::optional<Vector3> position;
    /// From slice to slice, and through one; or 0.
    double stated_step = 0;
    double thickness = 0;
    /// Down a column and along a row.
    std::vector<Vector3> direction;
    /// What orders the frames at one position, the weightiest first.
    std::array<double, 4> moment{};
    std::optional<double> instance;

private:
    std::optional<Vector3> position_of_tile(const Mosaic& mosaic, const Vector3& corner) const;
};

/// Frames in row-major order, with the axes that they make.
struct DicomVolume {
    std::vector<DicomFrame> frames;
    Shape shape;
    /// Its axes are those of `shape` alone.
    Calibration calibration;
};

/// Frames that all have a position, as slices, or as moments of slices. Anything irregular is
/// `PINION FILE GEOMETRY`. `names` has what messages call each file; with one, they call the frames
/// by their numbers.
DicomVolume arrange_by_position(std::vector<DicomFrame> frames, const Texts& names);

}  // namespace pinion
