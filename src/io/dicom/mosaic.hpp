#pragma once

#include "array/core/array.hpp"
#include "io/dicom/document.hpp"
#include "io/scan/numbers.hpp"

namespace pinion {

/// Siemens stores the slices of a quick scan as the tiles of one picture, row by row in a square.
struct Mosaic {
    /// Nothing unless the private header tells of tiles that fit the picture.
    static std::optional<Mosaic> find(const std::string& header, const DicomFrameLayout& picture);

    /// Dense on the host.
    Array tile(const Array& picture, std::int64_t index) const;

    std::int64_t count;
    std::int64_t across;
    /// Of a tile.
    std::int64_t rows;
    std::int64_t columns;
    /// From one tile's slice towards the next, as x, y and z; or empty.
    Numbers normal;
};

}  // namespace pinion
