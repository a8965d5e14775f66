#pragma once

// Files of arrays, tables and other items. For reading the content tells the format, and for
// writing the extension does.

#include "io/csv/csv.hpp"
#include "io/cutout.hpp"

namespace pinion {

struct LoadOptions {
    /// Of one item among a file's.
    std::optional<std::string> name;
    Cutout cutout;
    /// Without it, CSV gives float64, and the other formats their own types.
    std::optional<DType> type;
    /// For MATLAB's files.
    bool keeps_axes = false;
    CsvOptions csv;
};

Item load_item(const std::string& path, const LoadOptions& options);

Members load_table(const std::string& path, const CsvOptions& options,
                   const ColumnOptions& meaning);

/// Of a .npy, .npz, MATLAB or HDF5 file.
std::vector<Entry> list_items(const std::string& path);

struct SaveOptions {
    /// These three are for HDF5, and keep the rest of an older file.
    std::optional<std::string> name;
    std::optional<Dims> start;
    bool appends = false;

    bool compresses = false;
    CsvOptions csv;
    /// The columns of a table that CSV is to have as dates.
    Texts dates;
};

/// Whether the extension is that of a format of named items.
bool names_archive(const std::string& path);

/// For CSV, members are the columns of a table.
void save_item(const std::string& path, Item item, SaveOptions options);

}  // namespace pinion
