#pragma once

// The formats of scanners and of brain imaging's programs that are read, and never written. Each
// gives measured values, with the axes in the order in which its samples lie, as NIfTI does. A
// source reads from `file`, which must outlive it.

#include "io/input_file.hpp"
#include "io/scan/pairs.hpp"

namespace pinion {

inline constexpr FilePair afni_pair{".head", ".brik"};
bool is_afni(std::string_view head);
std::unique_ptr<ImageSource> open_afni(InputFile& file, const ImageChoice& choice);

/// Of version 7.
bool is_ecat(std::string_view head);
std::unique_ptr<ImageSource> open_ecat(InputFile& file, const ImageChoice& choice);

/// FreeSurfer's. An .mgz file is one that gzip has compressed.
bool is_mgh(std::string_view head);
std::unique_ptr<ImageSource> open_mgh(InputFile& file, const ImageChoice& choice);

/// True of any file of netCDF or HDF5, which versions 1 and 2 are.
bool is_minc(std::string_view head);
std::unique_ptr<ImageSource> open_minc(InputFile& file, const ImageChoice& choice);

/// Philips's, of version 4.
inline constexpr FilePair par_pair{".par", ".rec"};
bool is_par(std::string_view head);
std::unique_ptr<ImageSource> open_par(InputFile& file, const ImageChoice& choice);

}  // namespace pinion
