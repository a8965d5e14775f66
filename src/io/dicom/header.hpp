#pragma once

// The attributes of a DICOM file that describe its pixels, and their place in a series.

#include <algorithm>
#include <charconv>
#include <cmath>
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

    /// These stay text, so that a fault in one does not keep the pixels from being read.
    std::string series;
    std::string instance;
    std::string position;
    std::string orientation;
};

/// Leaves the file at the first pixel. The attributes are not checked against each other.
DicomHeader read_dicom_header(InputFile& file);

/// A finite number as DICOM writes it, or nothing.
template <class T>
std::optional<T> dicom_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    T value = 0;
    const auto [stop, status] = std::from_chars(text.begin(), text.end(), value);
    const bool is_number = status == std::errc() && stop == text.end() && std::isfinite(value);
    return is_number ? std::optional(value) : std::nullopt;
}

}  // namespace pinion
