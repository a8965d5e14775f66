#pragma once

// Formats that keep a header and its samples in two files, whose names differ in their extensions.
// Those may be in either case, and either file may have ".gz" after it.

#include "io/input_file.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

struct FilePair {
    /// In lower case, with their dots.
    std::string_view header;
    std::string_view samples;

    /// Whether the name is that of the samples.
    bool names_samples(const std::string& path) const;

    /// Throws `PINION FILE MISSING` if there is no such file.
    std::string samples_path(const InputFile& header_file, const ImageChoice& choice) const;
};

/// The file that has this extension in the place of the path's own. Of several, it is the one whose
/// name is most like the path.
std::optional<std::string> find_beside(const std::string& path, std::string_view extension);

/// The error for a file that `find_beside` did not find. `what` is its part in the pair.
Error missing_beside(const std::string& path, std::string_view extension, std::string_view what);

}  // namespace pinion
