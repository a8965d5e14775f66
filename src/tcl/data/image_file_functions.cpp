// The functions that read and write images.

#include <algorithm>

#include "base/system_files.hpp"
#include "io/image_file.hpp"
#include "lang/functions/channel_mark.hpp"
#include "tcl/core/encoding.hpp"
#include "tcl/data/csv_options.hpp"
#include "tcl/data/file_series.hpp"
#include "tcl/data/image_info.hpp"
#include "tcl/data/items.hpp"
#include "tcl/data/texts.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

using FilesKind = ImageFiles::Kind;

std::filesystem::file_type file_type_of(const std::string& path) {
    std::error_code unknown;
    return std::filesystem::status(system_path(native_path(path)), unknown).type();
}

ImageFiles several_files(Texts paths, FilesKind kind) {
    std::transform(paths.begin(), paths.end(), paths.begin(), native_path);
    return {std::move(paths), kind};
}

ImageFiles file_or_folder(const std::string& path) {
    if (file_type_of(path) == std::filesystem::file_type::directory) {
        return {files_under(native_path(path)), FilesKind::folder};
    }
    return {{native_path(path)}};
}

ImageFiles series_files(const OptionalText& pattern, const Value& files) {
    if (pattern.has_value() != files.is_absent()) {
        throw Error({"USAGE"}, "give either a pattern or files=");
    }
    if (!pattern) {
        return several_files(texts_of(files), FilesKind::listed);
    }
    return file_type_of(*pattern) == std::filesystem::file_type::directory
               ? file_or_folder(*pattern)
               : several_files(find_series(*pattern), FilesKind::matched);
}

/// A name is a pattern only if no file has it.
ImageFiles any_files(const OptionalText& path, const Value& files) {
    const bool is_name = path && files.is_absent() &&
                         (file_type_of(*path) != std::filesystem::file_type::not_found ||
                          path->find_first_of("*?[%") == std::string::npos);
    return is_name ? file_or_folder(*path) : series_files(path, files);
}

ReadOptions read_options(std::optional<std::int64_t> page, const OptionalText& series,
                         const std::optional<Dims>& start, const std::optional<Dims>& count,
                         std::optional<DType> type) {
    return {{page, series ? std::optional(utf8_of(*series)) : std::nullopt},
            cutout_from(start, count),
            type};
}

Array imread(const std::string& path, std::optional<std::int64_t> page, std::optional<DType> type,
             const std::optional<Dims>& start, const std::optional<Dims>& count,
             const OptionalText& series) {
    return read_image(file_or_folder(path), read_options(page, series, start, count, type));
}

Array imread_series(const OptionalText& pattern, const Value& files,
                    std::optional<std::int64_t> page, std::optional<DType> type,
                    const std::optional<Dims>& start, const std::optional<Dims>& count,
                    const OptionalText& series) {
    return read_image(series_files(pattern, files), read_options(page, series, start, count, type));
}

Value iminfo(const OptionalText& path, const Value& files, std::optional<std::int64_t> page,
             const std::optional<Dims>& start, const std::optional<Dims>& count,
             const OptionalText& series) {
    return value_of_info(
        describe_image(any_files(path, files), read_options(page, series, start, count, {})));
}

Value list_series(const std::string& path) {
    std::vector<Obj> dicts;
    for (const SeriesEntry& entry : list_image_series(any_files(path, {}))) {
        std::vector<Obj> files;
        std::transform(entry.files.begin(), entry.files.end(), std::back_inserter(files),
                       make_text_from_path);
        Obj dict = Tcl_NewDictObj();
        const auto put = [&](std::string_view key, const Obj& value) {
            Tcl_DictObjPut(nullptr, dict.get(), make_text(key).get(), value.get());
        };
        put("id", make_text_from_utf8(entry.id));
        put("description", make_text_from_utf8(entry.description));
        put("modality", make_text_from_utf8(entry.modality));
        put("files", make_text_list(files));
        dicts.push_back(dict);
    }
    return foreign_of(make_list(dicts).get());
}

/// `channels` is what any image function takes, or else a list of names.
Array with_named_channels(const Array& image, const Value& channels, Calibration& calibration) {
    if (channels.is_absent()) {
        return calibration.has_axis('c') ? image.with_channels(true) : image;
    }
    if (is_channel_mark(channels)) {
        return marked(image, from_value<ChannelMark>(channels));
    }
    set_calibration_key(calibration, "channels", channels);
    if (calibration.channels.size() < 2) {
        return image;
    }
    return marked(image, ChannelMark{std::ssize(calibration.channels),
                                     calibration.channels.back() == "alpha"});
}

void imwrite(const std::string& path, const Array& img, const OptionalText& format,
             std::optional<std::int64_t> quality, const OptionalText& compression,
             const Value& channels, const Value& info, const Value& axes, const Value& spacing,
             const Value& unit, const Value& interval, const Value& origin,
             const Value& direction) {
    WriteOptions options{format, quality};
    if (compression) {
        options.compression = static_cast<TiffCompression>(
            choose("compression", *compression, {"none", "packbits", "lzw", "deflate", "zstd"}));
    }
    Calibration given;
    set_calibration_key(given, "axes", axes);
    set_calibration_key(given, "spacing", spacing);
    set_calibration_key(given, "unit", unit);
    set_calibration_key(given, "interval", interval);
    set_calibration_key(given, "origin", origin);
    set_calibration_key(given, "direction", direction);
    const auto source = info.is_absent() ? std::nullopt : std::optional(info_of(info));
    const bool has_lost_mark =
        source && source->form.has_channels && source->form.shape == img.shape();
    const Array image =
        with_named_channels(has_lost_mark ? img.with_channels(true) : img, channels, given);
    options.calibration = complete_calibration(ArrayForm::of(image), std::move(given), source);
    write_image(native_path(path), image, options);
}

constexpr std::array image_file_rows{
    function<imread>(
        "imread", "path, *, page=, type=, start=, count=, series=",
        "The image in a file or a DICOM folder: any t and z, then y, x and any channels."),
    function<imread_series>("imread_series",
                            "pattern=, *, files=, page=, type=, start=, count=, series=",
                            "The images of numbered files, along a new first axis."),
    function<iminfo>(
        "iminfo", "path=, *, files=, page=, start=, count=, series=",
        "A dict of an image's shape, type, axes, spacing and tags, without its pixels."),
    function<list_series>("list_series", "path",
                          "A dict for each series of a DICOM folder or an OME-TIFF."),
    function<imwrite>("imwrite",
                      "path, img, *, format=, quality=, compression=, channels=, info=, axes=, "
                      "spacing=, unit=, interval=, origin=, direction=",
                      "Writes an image in the format that the file's extension names."),
};

}  // namespace

extern const FunctionGroup image_file_functions{"Image files", image_file_rows, Nature::impure};

}  // namespace pinion::tcl
