#pragma once

#include "io/input_file.hpp"
#include "io/scan/pairs.hpp"

namespace pinion {

inline constexpr FilePair nifti_pair{".hdr", ".img"};

/// NIfTI-1, NIfTI-2, or the older Analyze.
bool is_nifti(std::string_view head);

/// The axes are the file's in reverse, which is how its samples lie. A slope or an intercept that
/// changes the values makes them reals. The source reads from `file`, which must outlive it.
std::unique_ptr<ImageSource> open_nifti(InputFile& file, const ImageChoice& choice);

void write_nifti(AtomicFile& file, const Array& image, const Calibration& calibration,
                 bool compresses);

}  // namespace pinion
