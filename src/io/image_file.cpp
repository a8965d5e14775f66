#include "io/image_file.hpp"

#include <algorithm>
#include <array>

#include "base/bounds.hpp"
#include "io/bmp.hpp"
#include "io/dicom/dicom.hpp"
#include "io/extension.hpp"
#include "io/jpeg.hpp"
#include "io/png.hpp"
#include "io/pnm.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

using Page = std::optional<std::int64_t>;

struct Decoder {
    std::string_view name;
    bool (*recognises)(std::string_view head);
    Array (*read)(InputFile& file, Page page);
};

Array read_bmp_page(InputFile& file, Page page) {
    resolve_page(page.value_or(0), 1);
    return read_bmp(file);
}

Array read_tiff(InputFile& file, Page page) {
    return open_tiff(file, page)->read_all();
}

// DICOM comes first, because its preamble may hold anything, and often a TIFF header.
constexpr std::array decoders{
    Decoder{"DICOM", is_dicom, read_dicom}, Decoder{"PNG", is_png, read_png},
    Decoder{"JPEG", is_jpeg, read_jpeg},    Decoder{"TIFF", is_tiff, read_tiff},
    Decoder{"BMP", is_bmp, read_bmp_page},  Decoder{"PNM", is_pnm, read_pnm},
};

Array decode(const std::string& path, Page page) {
    return decode_file(path, [&](InputFile& file) {
        std::vector<std::string_view> names;
        for (const Decoder& decoder : decoders) {
            if (decoder.recognises(file.head())) {
                return decoder.read(file, page);
            }
            names.push_back(decoder.name);
        }
        throw Error({"FILE", "FORMAT"}, "it is not a {} image", list_choices(names));
    });
}

/// The form that `image` has as `type`.
ArrayForm converted_form(const Array& image, std::optional<DType> type) {
    if (type && is_complex(image.type()) && !is_complex(*type)) {
        throw Error({"VALUE", "TYPE"}, "can't convert {} to {}", name_of(image.type()),
                    name_of(*type));
    }
    return {type.value_or(image.type()), image.shape(), image.has_channels(), has_alpha(image)};
}

/// Puts a dense host array's elements, converted, at that multiple of their count in `target`.
void place(const Array& image, const Array& target, std::size_t position) {
    check_samples_fit(image, target.type());
    const std::size_t count = image.size();
    convert_samples(image.type(), image.host_bytes(), target.type(),
                    target.writable_host_bytes() + position * count * size_of(target.type()),
                    count);
}

using Encode = void (*)(AtomicFile& file, const Array& image, const WriteOptions& options);

template <void (*Write)(AtomicFile&, const Array&)>
void encode_plainly(AtomicFile& file, const Array& image, const WriteOptions& /*options*/) {
    Write(file, image);
}

template <PnmKind Kind>
void encode_pnm(AtomicFile& file, const Array& image, const WriteOptions& /*options*/) {
    write_pnm(file, image, Kind);
}

void encode_jpeg(AtomicFile& file, const Array& image, const WriteOptions& options) {
    const std::int64_t quality = options.quality.value_or(90);
    check_between("quality", quality, 1, 100);
    write_jpeg(file, image, static_cast<int>(quality));
}

void encode_tiff(AtomicFile& file, const Array& image, const WriteOptions& options) {
    const TiffCompression compression = options.compression.value_or(TiffCompression::none);
    create_tiff(file, ArrayForm::of(image), compression)->write(image);
}

struct Encoder {
    std::string_view extension;
    Encode encode;
};

constexpr std::array encoders{
    Encoder{".png", encode_plainly<write_png>},
    Encoder{".jpg", encode_jpeg},
    Encoder{".jpeg", encode_jpeg},
    Encoder{".tif", encode_tiff},
    Encoder{".tiff", encode_tiff},
    Encoder{".bmp", encode_plainly<write_bmp>},
    Encoder{".pbm", encode_pnm<PnmKind::bitmap>},
    Encoder{".pgm", encode_pnm<PnmKind::grey>},
    Encoder{".ppm", encode_pnm<PnmKind::colour>},
    Encoder{".pnm", encode_pnm<PnmKind::any>},
};

Encode choose_encoder(const std::string& path, const std::optional<std::string>& format) {
    const std::string wanted = extension_of(format ? "." + *format : path);
    std::vector<std::string_view> known;
    for (const Encoder& encoder : encoders) {
        if (encoder.extension == wanted) {
            return encoder.encode;
        }
        known.push_back(encoder.extension.substr(format ? 1 : 0));
    }
    if (format) {
        throw Error({"VALUE", "CHOICE"}, "bad format {}: must be {}", quote(*format),
                    list_choices(known));
    }
    throw unknown_extension(path, known);
}

}  // namespace

Array read_image(const std::string& path, const ReadOptions& options) {
    Array image = decode(path, options.page);
    const ArrayForm form = converted_form(image, options.type);
    if (form.type == image.type()) {
        return image;
    }
    Array converted = allocate(form);
    naming_file(path, [&] { place(image, converted, 0); });
    return converted;
}

Array read_image_series(std::span<const std::string> paths, const ReadOptions& options) {
    std::optional<ArrayForm> first;
    std::optional<Array> series;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const Array image = decode(paths[index], options.page);
        const ArrayForm form = converted_form(image, options.type);
        if (!first) {
            first = form;
            const ArrayForm whole = stack_form(form, std::ssize(paths));
            naming_file(paths[0], [&] { return decoded_bytes(whole.type, whole.shape); });
            series = allocate(whole);
        } else if (form != *first) {
            throw Error(
                {"FILE", "UNEQUAL"}, "couldn't read \"{}\": it is {}, but \"{}\" is {}{}",
                paths[index], describe(form), paths[0], describe(*first),
                form.shape == first->shape && form.type != first->type ? ": give type=" : "");
        }
        naming_file(paths[index], [&] { place(image, *series, index); });
    }
    if (!series) {
        throw Error({"VALUE", "EMPTY"}, "a series needs at least one file");
    }
    return *series;
}

void write_image(const std::string& path, const Array& image, const WriteOptions& options) {
    const Encode encode = choose_encoder(path, options.format);
    if ((options.quality && encode != encode_jpeg) ||
        (options.compression && encode != encode_tiff)) {
        throw Error({"USAGE"}, "quality is only for JPEG, and compression only for TIFF");
    }
    AtomicFile file(path);
    encode(file, image, options);
    file.commit();
}

}  // namespace pinion
