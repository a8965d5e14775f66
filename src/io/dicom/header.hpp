#pragma once

// The attributes of a DICOM file that describe its pixels.

#include <vector>

#include "io/input_file.hpp"

namespace pinion {

struct DicomHeader {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t samples = 1;
    std::int64_t frames = 1;
    std::string photometric = "MONOCHROME2";
    bool is_planar = false;

    int bits_allocated = 0;
    std::optional<int> bits_stored;
    std::optional<int> high_bit;
    bool has_sign = false;
    bool is_real = false;

    /// None, one for all the frames, or one for each.
    std::vector<double> slopes;
    std::vector<double> intercepts;

    std::size_t pixel_bytes = 0;
};

/// Leaves the file at the first pixel. The attributes are not checked against each other.
DicomHeader read_dicom_header(InputFile& file);

Error damaged_dicom(std::string_view cause);

}  // namespace pinion
