#pragma once

// The variables of a MINC file, which are the same in either version's container.

#include <functional>
#include <map>

#include "io/input_file.hpp"
#include "io/scan/image_source.hpp"

namespace pinion {

struct MincVariable {
    /// A name for each axis. A single value has none, but is read as a vector.
    Texts dimensions;
    Members attributes;
    /// Gives its samples as they are stored, and refuses more than the file can hold.
    std::function<std::unique_ptr<ImageSource>()> open;

    /// Empty if the attribute is absent, or is of the other kind.
    std::string text(std::string_view name) const;
    Numbers numbers(std::string_view name) const;
};

struct MincFile {
    Members attributes;
    std::map<std::string, MincVariable> variables;
};

/// Version 1 is netCDF's classic format. The file must outlive the result.
MincFile read_minc1(InputFile& file);

/// Version 2 is HDF5.
MincFile read_minc2(InputFile& file);

}  // namespace pinion
