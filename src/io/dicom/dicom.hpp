#pragma once

#include "io/input_file.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

bool is_dicom(std::string_view head);

/// Gives measured values, or RGB. Frames go by their positions, if they have any. The source reads
/// from `file`, which must outlive it.
std::unique_ptr<ImageSource> open_dicom(InputFile& file, const ImageChoice& choice);

/// The series of the DICOM images among the files. Slices of another size or plane, such as a
/// scout's, count as another series.
std::vector<SeriesEntry> list_dicom_series(const Texts& paths);

/// One of those, in the order of its slices; or null if there is none. A page is that frame of
/// each file.
std::unique_ptr<ImageSource> open_dicom_series(const Texts& paths, const ImageChoice& choice);

/// The same for a folder's files, which must have a series. A page is one slice of it.
std::unique_ptr<ImageSource> open_dicom_folder(const Texts& paths, const ImageChoice& choice);

/// Null, unless the files are the slices of a volume in its own order.
std::unique_ptr<ImageSource> open_dicom_slices(const Texts& paths);

}  // namespace pinion
