#pragma once

// Files of named items. Their libraries open them by their paths, so none may be a pipe.

#include <memory>

#include "io/cutout.hpp"

namespace pinion {

class Archive {
public:
    virtual ~Archive() = default;

    virtual std::vector<Entry> entries() = 0;

    /// Together they must be within the file limit.
    virtual Members read_all() = 0;

    /// Nothing if there is no such item.
    virtual std::optional<Item> read(const std::string& name, const Cutout& cutout) = 0;
};

bool is_zip(std::string_view head);

/// Null if the archive holds anything but .npy files, as a workbook does.
std::unique_ptr<Archive> open_npz(const std::string& path);

void write_npz(const std::string& path, const Members& members, bool compresses);

/// Of version 5 or later. Those of version 4 have no signature.
bool is_mat(std::string_view head);

/// A row or a column is read as a vector, and one element as a scalar, unless `keeps_axes`.
std::unique_ptr<Archive> open_mat(const std::string& path, bool keeps_axes);

/// In version 5, or in 7.3 if a variable is too large for that. A vector is written as a column.
void write_mat(const std::string& path, const Members& members, bool compresses);

}  // namespace pinion
