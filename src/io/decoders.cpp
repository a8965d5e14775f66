#include "io/decoders.hpp"

#include <array>

#include "io/bmp.hpp"
#include "io/dicom/dicom.hpp"
#include "io/gzip.hpp"
#include "io/jpeg.hpp"
#include "io/nifti/nifti.hpp"
#include "io/png.hpp"
#include "io/pnm.hpp"
#include "io/tiff/tiff.hpp"
#include "io/volumes/volumes.hpp"

namespace pinion {
namespace {

// DICOM comes first, because its preamble may hold anything, and often a TIFF header.
constexpr std::array decoders{
    Decoder{"DICOM", is_dicom, open_dicom},
    Decoder{"PNG", is_png, nullptr, nullptr, read_png, png_form},
    Decoder{"JPEG", is_jpeg, nullptr, nullptr, read_jpeg, jpeg_form},
    Decoder{"TIFF", is_tiff, open_tiff},
    Decoder{"NIfTI", is_nifti, open_nifti, &nifti_pair},
    Decoder{"MINC", is_minc, open_minc},
    Decoder{"AFNI", is_afni, open_afni, &afni_pair},
    Decoder{"PAR/REC", is_par, open_par, &par_pair},
    Decoder{"MGH", is_mgh, open_mgh},
    Decoder{"ECAT", is_ecat, open_ecat},
    Decoder{"BMP", is_bmp, nullptr, nullptr, read_bmp, bmp_form},
    Decoder{"PNM", is_pnm, nullptr, nullptr, read_pnm, pnm_form},
};

/// Null unless the name is one that the samples of a pair have.
const Decoder* decoder_of_samples(const std::string& path) {
    const auto* const found = std::ranges::find_if(decoders, [&](const Decoder& decoder) {
        return decoder.pair != nullptr && decoder.pair->names_samples(path);
    });
    return found == decoders.end() ? nullptr : found;
}

}  // namespace

ImageInput::ImageInput(InputFile named) : file_(std::move(named)) {
    const Decoder* const paired = decoder_of_samples(file_.path());
    // Other formats use such names too, so only a true header makes a pair.
    if (const auto path =
            paired != nullptr ? find_beside(file_.path(), paired->pair->header) : std::nullopt) {
        InputFile header = unpacked(InputFile(*path));
        if (paired->recognises(header.head())) {
            samples_path_ = file_.path();
            file_ = std::move(header);
            decoder_ = paired;
            return;
        }
    }
    file_ = unpacked(std::move(file_));
    const auto* const found = std::ranges::find_if(
        decoders, [&](const Decoder& decoder) { return decoder.recognises(file_.head()); });
    decoder_ = found == decoders.end() ? nullptr : found;
}

const Decoder& ImageInput::decoder() const {
    if (decoder_ != nullptr) {
        return *decoder_;
    }
    if (const Decoder* const paired = decoder_of_samples(file_.path())) {
        throw missing_beside(file_.path(), paired->pair->header,
                             fmt::format("{} header", paired->name));
    }
    std::vector<std::string_view> names;
    names.reserve(decoders.size());
    for (const Decoder& known : decoders) {
        names.push_back(known.name);
    }
    throw Error({"FILE", "FORMAT"}, "it is not a {} image", list_choices(names));
}

std::unique_ptr<ImageSource> ImageInput::open(ImageChoice choice) {
    if (samples_path_) {
        choice.samples_path = samples_path_;
    }
    return decoder().open(file_, choice);
}

}  // namespace pinion
