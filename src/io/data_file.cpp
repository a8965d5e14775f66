#include "io/data_file.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "io/extension.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/npy.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace {

void refuse_if(bool is_given, std::string_view options, std::string_view formats) {
    if (is_given) {
        throw Error({"USAGE"}, "{} only for {}", options, formats);
    }
}

void refuse_csv_options(const CsvOptions& options) {
    refuse_if(!options.columns.empty() || options.separator || options.decimal ||
                  options.skip != 0 || options.rows || options.has_header ||
                  options.keeps_empty_rows,
              "columns, separator, decimal, skip, rows, header and empty_rows are", "CSV");
}

// Workbooks, archives, images and UTF-16 all have a zero among their first bytes.
bool is_text(std::string_view head) {
    return head.substr(0, 16).find('\0') == std::string_view::npos && !is_mat(head) &&
           !is_npy(head);
}

Error unknown_content() {
    return Error({"FILE", "FORMAT"},
                 "it is not .npy, .npz, .mat, HDF5 or UTF-8 text: save a workbook or UTF-16 text "
                 "as \"CSV UTF-8\", unpack an archive, and give an image to imread and sound to "
                 "audioread");
}

/// Null if the file is of another kind. Some have no signature at their start.
std::unique_ptr<Archive> open_archive(const InputFile& file, const std::string& path,
                                      bool keeps_axes) {
    const std::string_view head = file.head();
    const bool has_signature = is_zip(head) || is_mat(head) || is_hdf5(head);
    if (has_signature && file.is_pipe()) {
        throw Error({"FILE", "FORMAT"}, ".npz, .mat and HDF5 can't be read from a pipe");
    }
    if (file.is_pipe() || is_npy(head)) {
        return nullptr;
    }
    if (is_zip(head)) {
        return open_npz(path);
    }
    const bool may_be_old_mat = !has_signature && extension_of(path) == ".mat" &&
                                (!is_text(head) || head.starts_with("MATLAB"));
    if (is_mat(head) || may_be_old_mat) {
        return open_mat(path, keeps_axes);
    }
    return is_hdf5(head) || has_hdf5_extension(path) ? open_hdf5(path) : nullptr;
}

Item read_from(Archive& archive, const LoadOptions& options) {
    if (!options.name) {
        refuse_if(!options.cutout.is_everything() || options.type, "start, count and type are",
                  "one array: give its name");
        return archive.read_all();
    }
    std::optional<Item> item = archive.read(*options.name, options.cutout);
    if (!item) {
        throw absent_name(*options.name, archive.entries());
    }
    return std::move(*item);
}

Item with_type(Item item, std::optional<DType> type) {
    if (!type) {
        return item;
    }
    const auto* array = std::get_if<Array>(&item);
    refuse_if(array == nullptr, "type is", "an array of numbers");
    check_samples_fit(dense_on_host(*array), *type);
    return cast(*array, *type);
}

void save_in_hdf5(const std::string& path, const Item& item, const SaveOptions& options) {
    const std::string name = options.name.value_or(default_item_name);
    if (!options.start && !options.appends) {
        put_hdf5_item(path, name, item, options.compresses);
        return;
    }
    const auto* array = std::get_if<Array>(&item);
    refuse_if(array == nullptr, "start and append are", "an array of numbers");
    if (options.start && options.appends) {
        throw Error({"USAGE"}, "give start or append, not both");
    }
    put_hdf5_cutout(path, name, *array, options.start, options.compresses);
}

void save_archive(const std::string& path, Item item, bool compresses) {
    auto* const given = std::get_if<Members>(&item);
    const Members members =
        given != nullptr ? std::move(*given) : Members{{default_item_name, std::move(item)}};
    const std::string extension = extension_of(path);
    const auto write = extension == ".npz"   ? write_npz
                       : extension == ".mat" ? write_mat
                                             : write_hdf5;
    write(path, members, compresses);
}

}  // namespace

Item load_item(const std::string& path, const LoadOptions& options) {
    return decode_file(path, [&](InputFile& file) -> Item {
        if (const auto archive = open_archive(file, path, options.keeps_axes)) {
            refuse_csv_options(options.csv);
            return with_type(read_from(*archive, options), options.type);
        }
        if (!is_npy(file.head()) && !is_text(file.head())) {
            throw unknown_content();
        }
        if (file.head().starts_with("%%MatrixMarket") && options.csv.skip == 0) {
            throw Error({"FILE", "FORMAT"}, "it is a Matrix Market file: give it to mmread");
        }
        refuse_if(options.name.has_value(), "name is", ".npz, .mat and HDF5");
        if (is_npy(file.head())) {
            refuse_csv_options(options.csv);
            DecodedTotal total;
            return with_type(read_npy(file, options.cutout, total), options.type);
        }
        return cutout_of(read_csv(file.rest(), options.type, options.csv), options.cutout);
    });
}

Members load_table(const std::string& path, const CsvOptions& options,
                   const ColumnOptions& meaning) {
    return decode_file(path, [&](InputFile& file) {
        if (!is_text(file.head())) {
            throw Error({"FILE", "FORMAT"},
                        "it is not UTF-8 text: save a workbook or UTF-16 text as \"CSV UTF-8\", "
                        "and give .npz, .mat or HDF5 to load");
        }
        return read_table(file.rest(), options, meaning);
    });
}

std::vector<Entry> list_items(const std::string& path) {
    return decode_file(path, [&](InputFile& file) {
        if (const auto archive = open_archive(file, path, false)) {
            return archive->entries();
        }
        if (!is_npy(file.head())) {
            throw Error({"FILE", "FORMAT"}, "it is not .npy, .npz, .mat or HDF5");
        }
        Entry entry = describe_npy(file);
        entry.name = default_item_name;
        return std::vector{entry};
    });
}

bool names_archive(const std::string& path) {
    return extension_of(path) == ".npz" || extension_of(path) == ".mat" || has_hdf5_extension(path);
}

void save_item(const std::string& path, Item item, SaveOptions options) {
    const std::string extension = extension_of(path);
    const bool is_csv = extension == ".csv" || extension == ".tsv";
    if (!is_csv && extension != ".npy" && !names_archive(path)) {
        throw unknown_extension(path, {".npy", ".csv", ".tsv", ".npz", ".mat", ".h5", ".hdf5"});
    }
    if (!is_csv) {
        refuse_csv_options(options.csv);
        refuse_if(!options.dates.empty(), "dates is", "CSV");
    }
    const bool keeps_rest = options.name || options.start || options.appends;
    refuse_if(keeps_rest && !has_hdf5_extension(path), "name, start and append are", "HDF5");
    refuse_if(options.compresses && !names_archive(path), "compress is", ".npz, .mat and HDF5");
    if (keeps_rest) {
        save_in_hdf5(path, item, options);
        return;
    }
    if (names_archive(path)) {
        save_archive(path, std::move(item), options.compresses);
        return;
    }
    if (extension == ".tsv" && !options.csv.separator) {
        options.csv.separator = '\t';
    }
    AtomicFile file(path);
    if (!is_csv) {
        write_npy([&](std::string_view bytes) { file.write(bytes); }, item);
    } else if (const auto* table = std::get_if<Members>(&item)) {
        refuse_if(!options.csv.columns.empty(), "columns is", "an array: a table has its names");
        write_table(file, *table, options.csv, options.dates);
    } else {
        write_csv(file, std::get<Array>(item), options.csv);
    }
    file.commit();
}

}  // namespace pinion
