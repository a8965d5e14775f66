// The functions that read and write files. They are here because a path means what Tcl says.

#include <algorithm>

#include "array/shape/create.hpp"
#include "base/bounds.hpp"
#include "base/error.hpp"
#include "io/audio/audio.hpp"
#include "io/data_file.hpp"
#include "io/extension.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/raw.hpp"
#include "lang/functions/function.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/object.hpp"
#include "tcl/data/csv_options.hpp"
#include "tcl/data/file_series.hpp"
#include "tcl/data/items.hpp"
#include "tcl/data/table.hpp"
#include "tcl/data/texts.hpp"

namespace pinion::tcl {
namespace {

OptionalText item_name(const OptionalText& name) {
    return name ? std::optional(utf8_of(*name)) : std::nullopt;
}

Value load(const std::string& path, const Value& columns, std::optional<DType> type,
           const OptionalText& separator, const OptionalText& decimal, std::int64_t skip,
           std::optional<std::int64_t> rows, std::optional<bool> header,
           const OptionalText& empty_rows, const OptionalText& name,
           const std::optional<Dims>& start, const std::optional<Dims>& count, bool squeezes) {
    LoadOptions options{item_name(name), cutout_from(start, count), type, !squeezes,
                        csv_options(columns, separator, decimal)};
    choose_rows(options.csv, skip, rows, empty_rows);
    options.csv.has_header = header;
    return value_of_item(load_item(native_path(path), options));
}

void save_table(const std::string& path, const Value& dict, const Value& dates,
                const OptionalText& separator, const OptionalText& decimal) {
    const DataTable table(dict);
    SaveOptions options{.csv = csv_options({}, separator, decimal)};
    for (const DataTable::Named* column : table.find(dates)) {
        options.dates.push_back(utf8_of(column->name));
    }
    Members columns = table.members();
    for (const Member& column : columns) {
        if (has_hdf5_extension(path) && column.name.find('/') != std::string::npos) {
            throw Error({"FILE", "NAME"},
                        "HDF5 takes the \"/\" in column {} for a path: rename the column, or save "
                        "the table as .npz or .csv",
                        quote(column.name));
        }
    }
    save_item(native_path(path), std::move(columns), std::move(options));
}

Item item_to_save(const std::string& path, const Value& value, bool is_named) {
    if (!names_archive(path)) {
        return is_dict(value) ? Item(DataTable(value).members()) : Item(value.array());
    }
    if (is_named || value.find_sparse() != nullptr || (!is_dict(value) && numbers_in(value))) {
        return item_of(value);
    }
    return members_of(value);
}

void save(const std::string& path, const Value& a, const Value& columns,
          const OptionalText& separator, const OptionalText& decimal, const OptionalText& name,
          const std::optional<Dims>& start, bool appends, bool compresses) {
    save_item(
        native_path(path), item_to_save(path, a, name.has_value()),
        {item_name(name), start, appends, compresses, csv_options(columns, separator, decimal)});
}

Value load_columns(const std::string& path, const Value& columns, const Value& types,
                   const OptionalText& separator, const OptionalText& decimal,
                   const OptionalText& date_order, const Value& missing, std::int64_t skip,
                   std::optional<std::int64_t> rows, const Value& header,
                   const OptionalText& empty_rows) {
    CsvOptions options = csv_options(columns, separator, decimal);
    choose_rows(options, skip, rows, empty_rows);
    choose_header(options, header);
    return value_of_item(
        load_table(native_path(path), options, column_options(types, date_order, missing)));
}

Value contents(const std::string& path) {
    Members members;
    for (const auto& [name, type, shape] : list_items(native_path(path))) {
        members.push_back({name, Members{{"type", type}, {"shape", vector_of(shape)}}});
    }
    return value_of_item(members);
}

Value load_attributes(const std::string& path, const std::string& name) {
    return value_of_item(read_hdf5_attributes(native_path(path), utf8_of(name)));
}

void save_attributes(const std::string& path, const Value& attributes, const std::string& name) {
    if (!has_hdf5_extension(path)) {
        throw unknown_extension(path, {".h5", ".hdf5"});
    }
    put_hdf5_attributes(native_path(path), utf8_of(name), members_of(attributes));
}

std::endian byte_order(const std::string& word) {
    return choose("byteorder", word, {"little", "big"}) == 0 ? std::endian::little
                                                             : std::endian::big;
}

Array load_raw(const std::string& path, DType type, const std::optional<Shape>& extents,
               std::int64_t offset, const std::string& order) {
    return read_raw(native_path(path), type, extents && !extents->empty() ? *extents : Shape{-1},
                    check_at_least("offset", offset, 0), byte_order(order));
}

void save_raw(const std::string& path, const Array& array, std::optional<std::int64_t> offset,
              const std::string& order) {
    check_at_least("offset", offset.value_or(0), 0);
    write_raw(native_path(path), array, offset, byte_order(order));
}

List audioread(const std::string& path, DType type, const std::optional<Dims>& start,
               const std::optional<Dims>& count) {
    const Recording recording = read_audio(native_path(path), type, cutout_from(start, count));
    return {recording.samples, recording.rate};
}

void audiowrite(const std::string& path, const Array& samples, std::int64_t rate,
                std::optional<std::int64_t> bits) {
    write_audio(native_path(path), {samples, rate}, bits);
}

constexpr std::array file_rows{
    function<load>("load",
                   "path, *, columns=, type=, separator=, decimal=, skip=0, rows=, header=, "
                   "empty_rows=, name=, start=, count=, squeeze=1",
                   "The array in .npy or CSV, or the dict or one item of .npz, .mat or HDF5."),
    function<save>(
        "save", "path, a, *, columns=, separator=, decimal=, name=, start=, append=0, compress=0",
        "Writes an array or a dict as .npy, .csv, .tsv, .npz, .mat or .h5."),
    function<contents>("contents", "path",
                       "A dict of the type and the shape of each item of .npz, .mat or HDF5."),
    function<load_attributes>("load_attributes", R"(path, name="/")",
                              "The dict of the attributes of an HDF5 dataset or group."),
    function<save_attributes>("save_attributes", R"(path, attributes, name="/")",
                              "Adds those of a dict to them."),
    function<load_raw>("load_raw", R"(path, type, extent...=, offset=0, byteorder="little")",
                       "The array in a file of bare elements; a vector if no extent is given."),
    function<save_raw>("save_raw", R"(path, a, *, offset=, byteorder="little")",
                       "Writes bare elements; with an offset, into an older file."),
    function<audioread>("audioread", R"(path, *, type="float64", start=, count=)",
                        "The samples by channels of a WAV or FLAC file, and their rate."),
    function<audiowrite>("audiowrite", "path, samples, rate, *, bits=",
                         "Writes samples by channels as .wav or .flac."),
};

constexpr std::array table_file_rows{
    function<load_columns>("load_table",
                           "path, *, columns=, types=, separator=, decimal=, date_order=, "
                           "missing=, skip=0, rows=, header=, empty_rows=",
                           "The dict of the columns of a CSV file, each with its own type."),
    function<save_table>("save_table", "path, table, *, dates=, separator=, decimal=",
                         "Writes a dict of columns as .csv, .tsv, .npz, .mat or .h5."),
};

}  // namespace

extern const FunctionGroup table_file_functions{"Reading and writing tables", table_file_rows,
                                                Nature::impure};
extern const FunctionGroup file_functions{"Files", file_rows, Nature::impure};

}  // namespace pinion::tcl
