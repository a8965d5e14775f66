#pragma once

// What reading and writing NIfTI share. The library converts headers. The samples pass through
// Pinion's own files, since the library would tell the format by the name, and can't read a pipe.

#include <nifti2_io.h>

#include <memory>

#include "base/optional_library.hpp"
#include "io/scan/voxel_grid.hpp"

namespace pinion {

inline constexpr OptionalLibrary nifti_library{"NIfTI", PINION_NIFTI_FILE, PINION_NIFTI_VERSION,
                                               "libnifti2-2"};

#define PINION_NIFTI(name) PINION_FROM(nifti_library, name)

struct NiftiFree {
    void operator()(nifti_image* header) const { PINION_NIFTI(nifti_image_free)(header); }
};
using NiftiHeader = std::unique_ptr<nifti_image, NiftiFree>;

struct NiftiType {
    int code;
    DType type;
    std::int64_t channels = 1;
};

inline constexpr std::array nifti_types{
    NiftiType{DT_UINT8, DType::uint8},         NiftiType{DT_INT8, DType::int8},
    NiftiType{DT_UINT16, DType::uint16},       NiftiType{DT_INT16, DType::int16},
    NiftiType{DT_UINT32, DType::uint32},       NiftiType{DT_INT32, DType::int32},
    NiftiType{DT_UINT64, DType::uint64},       NiftiType{DT_INT64, DType::int64},
    NiftiType{DT_FLOAT32, DType::float32},     NiftiType{DT_FLOAT64, DType::float64},
    NiftiType{DT_COMPLEX64, DType::complex64}, NiftiType{DT_COMPLEX128, DType::complex128},
    NiftiType{DT_RGB24, DType::uint8, 3},      NiftiType{DT_RGBA32, DType::uint8, 4},
};

/// By their codes.
inline constexpr std::array<std::string_view, 4> nifti_lengths{"", "m", "mm", "um"};

}  // namespace pinion
