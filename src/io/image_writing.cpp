#include <algorithm>
#include <array>

#include "base/bounds.hpp"
#include "io/bmp.hpp"
#include "io/extension.hpp"
#include "io/image_file.hpp"
#include "io/jpeg.hpp"
#include "io/nifti/nifti.hpp"
#include "io/png.hpp"
#include "io/pnm.hpp"

namespace pinion {
namespace {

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

template <bool IsOme>
void encode_tiff(AtomicFile& file, const Array& image, const WriteOptions& options) {
    write_tiff(file, image, options.calibration,
               options.compression.value_or(TiffCompression::none), IsOme);
}

template <bool Compresses>
void encode_nifti(AtomicFile& file, const Array& image, const WriteOptions& options) {
    write_nifti(file, image, options.calibration, Compresses);
}

struct Encoder {
    std::string_view extension;
    Encode encode;
    bool holds_calibration = false;
};

constexpr std::array encoders{
    Encoder{".png", encode_plainly<write_png>},
    Encoder{".jpg", encode_jpeg},
    Encoder{".jpeg", encode_jpeg},
    Encoder{".ome.tif", encode_tiff<true>, true},
    Encoder{".ome.tiff", encode_tiff<true>, true},
    Encoder{".tif", encode_tiff<false>, true},
    Encoder{".tiff", encode_tiff<false>, true},
    Encoder{".nii", encode_nifti<false>, true},
    Encoder{".nii.gz", encode_nifti<true>, true},
    Encoder{".bmp", encode_plainly<write_bmp>},
    Encoder{".pbm", encode_pnm<PnmKind::bitmap>},
    Encoder{".pgm", encode_pnm<PnmKind::grey>},
    Encoder{".ppm", encode_pnm<PnmKind::colour>},
    Encoder{".pnm", encode_pnm<PnmKind::any>},
};

const Encoder& choose_encoder(const std::string& path, const std::optional<std::string>& format) {
    const std::string name = format ? "." + *format : path;
    const std::string last = extension_of(name);
    const std::string last_two = two_extensions_of(name);
    std::vector<std::string_view> known;
    for (const Encoder& encoder : encoders) {
        if (encoder.extension == last_two || encoder.extension == last) {
            return encoder;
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

void write_image(const std::string& path, const Array& image, const WriteOptions& options) {
    const Encoder& encoder = choose_encoder(path, options.format);
    if ((options.quality && encoder.encode != encode_jpeg) ||
        (options.compression && encoder.extension.find(".tif") == std::string_view::npos)) {
        throw Error({"USAGE"}, "quality is only for JPEG, and compression only for TIFF");
    }
    if (!encoder.holds_calibration &&
        (!options.calibration.spacing.empty() || options.calibration.interval)) {
        throw Error({"USAGE"},
                    "a {} file would lose the calibration: leave that out, or write TIFF or NIfTI",
                    encoder.extension);
    }
    AtomicFile file(path);
    encoder.encode(file, image, options);
    file.commit();
}

}  // namespace pinion
