// The functions that read and write files. They are here because a path means what Tcl says.

#include <algorithm>

#include "base/bounds.hpp"
#include "base/error.hpp"
#include "io/array_file.hpp"
#include "io/dicom/dicom.hpp"
#include "io/image_file.hpp"
#include "lang/functions/channel_mark.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/core/object.hpp"
#include "tcl/pinion/file_series.hpp"

namespace pinion::tcl {
namespace {

using OptionalText = std::optional<std::string>;

std::string native_path(const std::string& path) {
    return native_path_of(make_text(path).get());
}

std::string lower_case(std::string name) {
    // Tcl works in place, and would stop at a zero.
    if (name.find('\0') == std::string::npos) {
        name.resize(Tcl_UtfToLower(name.data()));
    }
    return name;
}

/// The items of a list, which may be given as text.
std::vector<std::string> texts_of(const Value& list) {
    std::vector<std::string> texts;
    if (const auto* text = list.get_if<std::string>()) {
        const Obj parsed = make_text(*text);
        for (Tcl_Obj* item : items_of(parsed.get())) {
            texts.emplace_back(text_of(item));
        }
    } else {
        for (const Value& item : list.items()) {
            texts.push_back(item.text());
        }
    }
    return texts;
}

std::vector<std::string> columns_of(const Value& columns) {
    std::vector<std::string> names = texts_of(columns);
    std::transform(names.begin(), names.end(), names.begin(), utf8_of);
    if (names.empty()) {
        throw Error({"VALUE", "EMPTY"}, "columns is empty: give at least one, or leave it out");
    }
    return names;
}

char separator_of(const std::string& word) {
    if (word == "tab") {
        return '\t';
    }
    if (word.size() != 1 || word.find_first_of(",;:|\t ") != 0) {
        throw Error({"VALUE", "CHOICE"},
                    R"(bad separator {}: must be ",", ";", ":", "|", " ", or "tab")", quote(word));
    }
    return word.front();
}

CsvOptions table_options(const Value& columns, const OptionalText& separator,
                         const OptionalText& decimal) {
    CsvOptions options;
    options.lower_case = lower_case;
    if (!columns.is_absent()) {
        options.columns = columns_of(columns);
    }
    if (separator) {
        options.separator = separator_of(*separator);
    }
    if (decimal) {
        if (*decimal != "." && *decimal != ",") {
            throw Error({"VALUE", "CHOICE"}, R"(bad decimal {}: must be "." or ",")",
                        quote(*decimal));
        }
        options.decimal = decimal->front();
    }
    return options;
}

Array load(const std::string& path, const Value& columns, std::optional<DType> type,
           const OptionalText& separator, const OptionalText& decimal, std::int64_t skip,
           std::optional<std::int64_t> rows, std::optional<bool> header,
           const OptionalText& empty_rows) {
    CsvOptions options = table_options(columns, separator, decimal);
    options.skip = check_at_least("skip", skip, 0);
    if (rows) {
        options.rows = check_at_least("rows", *rows, 1);
    }
    options.has_header = header;
    if (empty_rows) {
        options.keeps_empty_rows = choose("empty_rows", *empty_rows, {"skip", "keep"}) == 1;
    }
    return load_array(native_path(path), type, options);
}

void save(const std::string& path, const Array& array, const Value& columns,
          const OptionalText& separator, const OptionalText& decimal) {
    save_array(native_path(path), array, table_options(columns, separator, decimal));
}

Array imread(const std::string& path, std::optional<std::int64_t> page, std::optional<DType> type) {
    return read_image(native_path(path), {page, type});
}

Array imread_series(const OptionalText& pattern, const Value& files,
                    std::optional<std::int64_t> page, std::optional<DType> type) {
    if (pattern.has_value() != files.is_absent()) {
        throw Error({"USAGE"}, "give either a pattern or files=");
    }
    std::vector<std::string> paths = pattern ? find_series(*pattern) : texts_of(files);
    std::transform(paths.begin(), paths.end(), paths.begin(), native_path);
    if (pattern) {
        order_dicom_slices(paths);
    }
    return read_image_series(paths, {page, type});
}

void imwrite(const std::string& path, const Array& image, const OptionalText& format,
             std::optional<std::int64_t> quality, const OptionalText& compression,
             std::optional<ChannelMark> channels) {
    WriteOptions options{format, quality};
    if (compression) {
        options.compression = static_cast<TiffCompression>(
            choose("compression", *compression, {"none", "packbits", "lzw", "deflate", "zstd"}));
    }
    write_image(native_path(path), marked(image, channels), options);
}

constexpr std::array file_rows{
    function<load>(
        "load",
        "path, *, columns=, type=, separator=, decimal=, skip=0, rows=, header=, empty_rows=",
        "The array in a .npy file, or the numbers of a CSV file."),
    function<save>("save", "path, a, *, columns=, separator=, decimal=",
                   "Writes an array as .npy, .csv or .tsv; columns names a table's header."),
    function<imread>("imread", "path, *, page=, type=",
                     "The image in a file: any pages, rows, columns and any channels."),
    function<imread_series>("imread_series", "pattern=, *, files=, page=, type=",
                            "The images of numbered files, along a new first axis."),
    function<imwrite>("imwrite", "path, img, *, format=, quality=, compression=, channels=",
                      "Writes an image in the format that the file's extension names."),
};

}  // namespace

extern const FunctionGroup file_functions{"Files", file_rows, Nature::impure};

}  // namespace pinion::tcl
