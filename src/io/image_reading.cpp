#include <algorithm>

#include "base/system_files.hpp"
#include "io/decoders.hpp"
#include "io/dicom/dicom.hpp"
#include "io/image_file.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace {

/// Gives what `use` makes of a file and its decoder.
template <class Use>
auto with_decoder(const std::string& path, const Use& use) {
    return decode_file(path, [&](InputFile& named) {
        ImageInput input(std::move(named));
        return use(input, input.decoder());
    });
}

/// Any file but OME-TIFF holds one series.
void check_series(std::string_view format, const ImageChoice& choice) {
    if (choice.series && format != "OME-TIFF" && choice.series != "0") {
        throw Error({"FILE", "NAME"}, "it has no series {}, but only series 0",
                    quote(*choice.series));
    }
}

Array read_source(ImageSource& source, const Cutout& cutout) {
    const Cutout box = cutout.within(source.form().shape);
    decoded_bytes(source.form().type, box.count);
    return source.read_box(box);
}

ImageInfo part_of(const ImageInfo& info, const Cutout& cutout) {
    return info.part(cutout.within(info.form.shape));
}

Array read_single(const std::string& path, const ImageChoice& choice, const Cutout& cutout) {
    return with_decoder(path, [&](ImageInput& input, const Decoder& decoder) {
        if (decoder.open == nullptr) {
            check_series(decoder.name, choice);
            return std::get<Array>(cutout_of(decoder.read(input.file(), choice.page), cutout));
        }
        const std::unique_ptr<ImageSource> source = input.open(choice);
        check_series(source->info().format, choice);
        return read_source(*source, cutout);
    });
}

ImageInfo describe_single(const std::string& path, const ImageChoice& choice) {
    return with_decoder(path, [&](ImageInput& input, const Decoder& decoder) {
        ImageInfo info = decoder.open != nullptr
                             ? input.open(choice)->info()
                             : ImageInfo::plain(std::string(decoder.name),
                                                decoder.form(input.file(), choice.page));
        check_series(info.format, choice);
        info.calibration.check_regular();
        return info;
    });
}

/// The form that an image has as `type`.
ArrayForm converted_form(ArrayForm form, std::optional<DType> type) {
    if (type && is_complex(form.type) && !is_complex(*type)) {
        throw Error({"VALUE", "TYPE"}, "can't convert {} to {}", name_of(form.type),
                    name_of(*type));
    }
    form.type = type.value_or(form.type);
    return form;
}

/// Puts a dense host array's elements, converted, at that multiple of their count in `target`.
void place(const Array& image, const Array& target, std::size_t position) {
    check_samples_fit(image, target.type());
    const std::size_t count = image.size();
    convert_samples(image.type(), image.host_bytes(), target.type(),
                    target.writable_host_bytes() + position * count * size_of(target.type()),
                    count);
}

Array converted_image(const Array& image, std::optional<DType> type, const std::string& path) {
    const ArrayForm form = converted_form(ArrayForm::of(image), type);
    if (form.type == image.type()) {
        return image;
    }
    Array converted = allocate(form);
    naming_file(path, [&] { place(image, converted, 0); });
    return converted;
}

bool is_plain_file(const std::string& path) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(system_path(path), unknown);
}

/// Null if the files are to be stacked as they are.
std::unique_ptr<ImageSource> open_volume(const ImageFiles& files, const ImageChoice& choice) {
    if (files.kind == ImageFiles::Kind::folder) {
        return open_dicom_folder(files.paths, choice);
    }
    if (files.kind == ImageFiles::Kind::matched) {
        return open_dicom_series(files.paths, choice);
    }
    if (files.paths.empty()) {
        throw Error({"VALUE", "EMPTY"}, "a series needs at least one file");
    }
    // A pipe can be read only once.
    const bool may_be_volume = !choice.page && !choice.series &&
                               std::all_of(files.paths.begin(), files.paths.end(), is_plain_file);
    return may_be_volume ? open_dicom_slices(files.paths) : nullptr;
}

void check_like_first(const ArrayForm& form, const std::string& path, const ArrayForm& first,
                      const std::string& first_path) {
    if (form != first) {
        throw Error({"FILE", "UNEQUAL"}, "couldn't read \"{}\": it is {}, but \"{}\" is {}{}", path,
                    describe(form), first_path, describe(first),
                    form.shape == first.shape && form.type != first.type ? ": give type=" : "");
    }
}

ImageInfo describe_stack(const Texts& paths, const ReadOptions& options) {
    ImageInfo info = describe_single(paths[0], options.choice);
    Calibration& calibration = info.calibration;
    const ArrayForm first = converted_form(info.form, options.type);
    for (std::size_t index = 1; index < paths.size(); ++index) {
        const ImageInfo other = describe_single(paths[index], options.choice);
        check_like_first(converted_form(other.form, options.type), paths[index], first, paths[0]);
        // Only what holds for every file is told of the stack.
        const Calibration& own = other.calibration;
        if (own.spacing != calibration.spacing || own.unit != calibration.unit) {
            calibration = {.axes = calibration.axes, .channels = calibration.channels};
        }
        if (own.origin != calibration.origin || own.direction != calibration.direction) {
            calibration.origin.clear();
            calibration.direction.clear();
        }
    }
    info.form = stack_form(first, std::ssize(paths));
    calibration.axes.insert(0, "i");
    return info;
}

Array read_stack(const Texts& paths, const ReadOptions& options) {
    // The files that a cutout leaves out are not opened. With none, the first still gives the form.
    Cutout outer;
    Cutout inner = options.cutout;
    for (const auto part : {&Cutout::start, &Cutout::count}) {
        if (!(inner.*part).empty()) {
            outer.*part = {(inner.*part)[0]};
            (inner.*part).erase(0);
        }
    }
    outer = outer.within({std::ssize(paths)});
    const std::int64_t count = outer.count[0];
    const std::string* const chosen = &paths[count > 0 ? outer.start[0] : 0];

    Array image = read_single(chosen[0], options.choice, inner);
    const ArrayForm first = converted_form(ArrayForm::of(image), options.type);
    const ArrayForm whole = stack_form(first, count);
    naming_file(chosen[0], [&] { return decoded_bytes(whole.type, whole.shape); });
    Array stack = allocate(whole);
    for (std::int64_t index = 0; index < count; ++index) {
        if (index > 0) {
            image = read_single(chosen[index], options.choice, inner);
            check_like_first(converted_form(ArrayForm::of(image), options.type), chosen[index],
                             first, chosen[0]);
        }
        naming_file(chosen[index], [&] { place(image, stack, index); });
    }
    return stack;
}

}  // namespace

Array read_image(const ImageFiles& files, const ReadOptions& options) {
    if (files.kind == ImageFiles::Kind::single) {
        return converted_image(read_single(files.paths[0], options.choice, options.cutout),
                               options.type, files.paths[0]);
    }
    const std::unique_ptr<ImageSource> volume = open_volume(files, options.choice);
    return volume
               ? converted_image(read_source(*volume, options.cutout), options.type, files.paths[0])
               : read_stack(files.paths, options);
}

ImageInfo describe_image(const ImageFiles& files, const ReadOptions& options) {
    if (files.kind == ImageFiles::Kind::single) {
        return part_of(describe_single(files.paths[0], options.choice), options.cutout);
    }
    const std::unique_ptr<ImageSource> volume = open_volume(files, options.choice);
    return part_of(volume ? volume->info() : describe_stack(files.paths, options), options.cutout);
}

std::vector<SeriesEntry> list_image_series(const ImageFiles& files) {
    std::vector<SeriesEntry> entries = list_dicom_series(files.paths);
    if (entries.empty() && files.kind == ImageFiles::Kind::single) {
        entries = with_decoder(files.paths[0], [](ImageInput& input, const Decoder& decoder) {
            return decoder.open == open_tiff ? list_tiff_series(input.file())
                                             : std::vector<SeriesEntry>(1);
        });
        for (SeriesEntry& entry : entries) {
            entry.files = files.paths;
        }
    }
    return entries;
}

}  // namespace pinion
