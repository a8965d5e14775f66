#pragma once

// HDF5 files. A name is a path from the root, such as raw/frames.

#include "io/archive/archive.hpp"

namespace pinion {

/// Of a file without a block of the user's at its start.
bool is_hdf5(std::string_view head);

bool has_hdf5_extension(const std::string& path);

/// A group is read as its members, and a dataset of records as the columns of their fields.
std::unique_ptr<Archive> open_hdf5(const std::string& path);

/// Without a name, the file's only dataset. The file is open only during a read, so that this
/// process may write to it in between.
std::unique_ptr<SlabSource> open_hdf5_slabs(const std::string& path,
                                            const std::optional<std::string>& name);

/// Leaves out those that point to other objects.
Members read_hdf5_attributes(const std::string& path, const std::string& name);

/// The file takes its name only when it is whole.
void write_hdf5(const std::string& path, const Members& members, bool compresses);

// What follows changes a file where it lies, and keeps the rest of it. It makes any file or group
// that is absent. A dataset takes the place of an older one only when it is whole.

/// Members go into a group, beside those that it has.
void put_hdf5_item(const std::string& path, const std::string& name, const Item& item,
                   bool compresses);

/// Writes an array into a dataset, which grows to hold it. Without `start`, it is appended.
void put_hdf5_cutout(const std::string& path, const std::string& name, const Array& array,
                     const std::optional<Dims>& start, bool compresses);

/// The object must exist.
void put_hdf5_attributes(const std::string& path, const std::string& name,
                         const Members& attributes);

std::unique_ptr<SlabSink> create_hdf5_slabs(const std::string& path, const std::string& name,
                                            const ArrayForm& form, bool compresses);

}  // namespace pinion
