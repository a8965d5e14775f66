#include "io/tiff/page.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "io/orientation.hpp"

namespace pinion {
namespace {

template <class T>
T field(TIFF* tiff, ttag_t tag, T absent = 0) {
    TIFFGetFieldDefaulted(tiff, tag, &absent);
    return absent;
}

Error unsupported(std::string_view what) {
    return Error({"FILE", "FORMAT"}, "a TIFF with {} is not supported", what);
}

void check_compression(std::uint16_t compression) {
    if (TIFFIsCODECConfigured(compression) == 0) {
        const TIFFCodec* const codec = TIFFFindCODEC(compression);
        throw unsupported(codec != nullptr ? fmt::format("{} compression", codec->name)
                                           : fmt::format("compression scheme {}", compression));
    }
}

/// What the file says of a pixel's last sample.
int extra_sample(TIFF* tiff) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 ? kinds[count - 1] : EXTRASAMPLE_UNSPECIFIED;
}

template <class T>
void divide_by_alpha(std::byte* pixels, std::size_t count, std::size_t channels, double top) {
    T* pixel = reinterpret_cast<T*>(pixels);
    for (std::size_t i = 0; i < count; ++i, pixel += channels) {
        const double alpha = pixel[channels - 1];
        for (std::size_t channel = 0; alpha > 0 && channel + 1 < channels; ++channel) {
            const double colour = pixel[channel] * top / alpha;
            pixel[channel] =
                static_cast<T>(std::is_integral_v<T> ? std::min(colour + 0.5, top) : colour);
        }
    }
}

}  // namespace

TiffPage::TiffPage(TIFF* tiff, bool is_from_imagej)
    : height(field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH)),
      width(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)),
      orientation(Orientation::from_code(field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION))),
      bits_(field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE)),
      samples_(field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL)),
      is_planar_(field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
      channels_(samples_) {
    if (height == 0 || width == 0 || bits_ == 0 || samples_ == 0) {
        throw Error({"FILE", "DAMAGED"}, "damaged TIFF: a page has no pixels");
    }
    if (field<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH) > 1) {
        throw unsupported("several slices in one page");
    }
    check_compression(field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION));
    choose_type(field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT));
    choose_colours(tiff, is_from_imagej);
}

void TiffPage::choose_type(int sample_format) {
    sample_bytes_ = std::bit_ceil(static_cast<unsigned>(bits_ + 7) / 8);
    const bool is_integer = sample_format == SAMPLEFORMAT_UINT ||
                            sample_format == SAMPLEFORMAT_INT || sample_format == SAMPLEFORMAT_VOID;
    if (is_integer && bits_ <= 64) {
        type_ = integer_type(sample_bytes_, sample_format == SAMPLEFORMAT_INT);
    } else if (sample_format == SAMPLEFORMAT_IEEEFP &&
               (bits_ == 16 || bits_ == 32 || bits_ == 64)) {
        type_ = bits_ == 64 ? DType::float64 : DType::float32;
    } else if (sample_format == SAMPLEFORMAT_COMPLEXIEEEFP && (bits_ == 64 || bits_ == 128)) {
        type_ = bits_ == 128 ? DType::complex128 : DType::complex64;
    } else {
        throw unsupported(fmt::format("{}-bit samples of format {}", bits_, sample_format));
    }
}

void TiffPage::choose_colours(TIFF* tiff, bool is_from_imagej) {
    const int photometric = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (is_from_imagej &&
        (photometric == PHOTOMETRIC_PALETTE || photometric == PHOTOMETRIC_MINISWHITE)) {
        return;
    }
    is_colour_ = photometric > PHOTOMETRIC_MINISBLACK;
    switch (photometric) {
        case PHOTOMETRIC_MINISWHITE:
            is_white_zero_ = is_exact(type_);
            [[fallthrough]];
        case PHOTOMETRIC_MINISBLACK:
        case PHOTOMETRIC_RGB:
        case PHOTOMETRIC_CFA:
        case PHOTOMETRIC_MASK:
            has_alpha_ = extra_sample(tiff) != EXTRASAMPLE_UNSPECIFIED;
            is_premultiplied_ = extra_sample(tiff) == EXTRASAMPLE_ASSOCALPHA;
            return;
        case PHOTOMETRIC_PALETTE:
            return read_palette(tiff);
        case PHOTOMETRIC_SEPARATED:
            if (samples_ != 4 || bits_ != 8 || type_ != DType::uint8 ||
                field<std::uint16_t>(tiff, TIFFTAG_INKSET) != INKSET_CMYK) {
                throw unsupported("inks other than 8-bit CMYK");
            }
            is_cmyk_ = true;
            channels_ = 3;
            return;
        case PHOTOMETRIC_YCBCR:
            if (field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_JPEG || is_planar_) {
                throw unsupported("YCbCr colour that is planar or not in JPEG compression");
            }
            TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            return;
        case PHOTOMETRIC_CIELAB:
        case PHOTOMETRIC_ICCLAB:
        case PHOTOMETRIC_ITULAB:
            throw unsupported("L*a*b* colour");
        case PHOTOMETRIC_LOGL:
        case PHOTOMETRIC_LOGLUV:
            throw unsupported("LogLuv colour, OpenCV's default for three channels of reals,");
        default:
            throw unsupported(fmt::format("photometric interpretation {}", photometric));
    }
}

void TiffPage::read_palette(TIFF* tiff) {
    if (samples_ != 1 || (type_ != DType::uint8 && type_ != DType::uint16)) {
        throw unsupported("a palette for anything but one unsigned sample of up to 16 bits");
    }
    std::array<const std::uint16_t*, 3> maps{};
    if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) == 0) {
        throw Error({"FILE", "DAMAGED"}, "damaged TIFF: its palette is missing");
    }
    palette_.resize(std::size_t{1} << bits_);
    // Some writers put 8-bit colours in the 16-bit entries.
    const bool is_wide = std::any_of(maps.begin(), maps.end(), [&](const std::uint16_t* map) {
        return *std::max_element(map, map + palette_.size()) > 255;
    });
    for (std::size_t index = 0; index < palette_.size(); ++index) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            palette_[index][channel] = maps[channel][index] >> (is_wide ? 8 : 0);
        }
    }
    type_ = DType::uint8;
    channels_ = 3;
}

void TiffPage::unpack(const std::uint8_t* row, std::size_t first, std::size_t count,
                      std::size_t plane, std::byte* unpacked) const {
    const std::size_t step = planes();
    const std::size_t start = first * samples_ / step;
    const std::size_t total = count * samples_ / step;
    const bool is_aligned = static_cast<std::size_t>(bits_) == 8 * sample_bytes_;
    if (is_aligned && step == 1) {
        std::memcpy(unpacked, row + start * sample_bytes_, total * sample_bytes_);
        return;
    }
    if (is_complex(type_)) {
        for (std::size_t i = 0; i < total; ++i) {
            std::memcpy(unpacked + (i * step + plane) * sample_bytes_,
                        row + (start + i) * sample_bytes_, sample_bytes_);
        }
        return;
    }

    const bool has_sign = is_signed(type_) && palette_.empty();
    // libtiff has put samples of 24 bits in the host's byte order too.
    const bool is_reversed = bits_ == 24 && host_is_little_endian;
    with_unsigned(sample_bytes_, [&](auto word) {
        auto* const samples = reinterpret_cast<decltype(word)*>(unpacked) + plane;
        for (std::size_t i = 0; i < total; ++i) {
            const std::size_t index = start + i;
            if (is_aligned) {
                std::memcpy(samples + i * step, row + index * sizeof word, sizeof word);
                continue;
            }
            const std::uint64_t value =
                is_reversed ? little_endian(row + 3 * index, 3) : packed_field(row, index, bits_);
            samples[i * step] = has_sign ? sign_extended(value, bits_) : value;
        }
    });
}

void TiffPage::interpret(const std::byte* unpacked, std::byte* pixels, std::size_t count) const {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(unpacked);
    const auto* const words = reinterpret_cast<const std::uint16_t*>(unpacked);
    if (!palette_.empty()) {
        for (std::size_t i = 0; i < count; ++i) {
            std::memcpy(pixels + 3 * i, palette_[bits_ <= 8 ? bytes[i] : words[i]].data(), 3);
        }
        return;
    }
    if (is_cmyk_) {
        cmyk_to_rgb(bytes, reinterpret_cast<std::uint8_t*>(pixels), count, false);
        return;
    }
    if (type_ == DType::float32 && bits_ == 16) {
        std::transform(words, words + count * samples_, reinterpret_cast<float*>(pixels),
                       from_half);
    }
    adjust(pixels, count);
}

/// The steps that keep a pixel's size.
void TiffPage::adjust(std::byte* pixels, std::size_t count) const {
    if (is_white_zero_) {
        const std::uint64_t flipped = low_bits(is_signed(type_) ? 64 : bits_);
        with_unsigned(sample_bytes_, [&](auto word) {
            for (std::size_t i = 0; i < count; ++i) {
                reinterpret_cast<decltype(word)*>(pixels)[i * channels_] ^= flipped;
            }
        });
    }
    if (type_ == DType::uint8 && bits_ < 8) {
        std::array<std::uint8_t, 128> scaled{};
        for (std::size_t value = 0; value <= low_bits(bits_); ++value) {
            scaled[value] = scaled_to_byte(value, low_bits(bits_));
        }
        auto* const first = reinterpret_cast<std::uint8_t*>(pixels);
        std::transform(first, first + count * channels_, first,
                       [&](std::uint8_t value) { return scaled[value]; });
    }
    if (!is_premultiplied_) {
        return;
    }
    if (type_ == DType::uint8) {
        divide_by_alpha<std::uint8_t>(pixels, count, channels_, 255);
    } else if (type_ == DType::uint16) {
        divide_by_alpha<std::uint16_t>(pixels, count, channels_,
                                       static_cast<double>(low_bits(bits_)));
    } else if (type_ == DType::float32) {
        divide_by_alpha<float>(pixels, count, channels_, 1);
    } else if (type_ == DType::float64) {
        divide_by_alpha<double>(pixels, count, channels_, 1);
    } else {
        throw unsupported(fmt::format("premultiplied alpha in {}", name_of(type_)));
    }
}

}  // namespace pinion
