#include "io/array_file.hpp"

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "io/extension.hpp"
#include "io/npy.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace {

void refuse_table_options(const CsvOptions& options) {
    if (!options.columns.empty() || options.separator || options.decimal || options.skip != 0 ||
        options.rows || options.has_header || options.keeps_empty_rows) {
        throw Error({"USAGE"}, "all options but type are for CSV, not for .npy");
    }
}

// Workbooks, archives, images and UTF-16 all have a zero among their first bytes.
bool is_text(std::string_view head) {
    return head.substr(0, 16).find('\0') == std::string_view::npos;
}

}  // namespace

Array load_array(const std::string& path, std::optional<DType> type, const CsvOptions& options) {
    return decode_file(path, [&](InputFile& file) {
        if (is_npy(file.head())) {
            refuse_table_options(options);
            const Array array = open_npy(file)->read_all();
            if (type) {
                check_samples_fit(dense_on_host(array), *type);
            }
            return cast(array, type.value_or(array.type()));
        }
        if (!is_text(file.head())) {
            throw Error({"FILE", "FORMAT"},
                        "it is neither .npy nor UTF-8 text: save a workbook or UTF-16 text as "
                        "\"CSV UTF-8\", unpack an archive, and give an image to imread");
        }
        return read_csv(file.rest(), type, options);
    });
}

void save_array(const std::string& path, const Array& array, CsvOptions options) {
    const std::string extension = extension_of(path);
    if (extension != ".npy" && extension != ".csv" && extension != ".tsv") {
        throw unknown_extension(path, {".npy", ".csv", ".tsv"});
    }
    AtomicFile file(path);
    if (extension == ".npy") {
        refuse_table_options(options);
        write_npy(file, array);
    } else {
        if (extension == ".tsv" && !options.separator) {
            options.separator = '\t';
        }
        write_csv(file, array, options);
    }
    file.commit();
}

}  // namespace pinion
