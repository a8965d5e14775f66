#include "dicom/codestreams.hpp"

#include <openjpeg.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

namespace pinion {
namespace {

bool starts_with(Codestream bytes, std::initializer_list<std::uint8_t> start) {
    return bytes.size() >= start.size() && std::equal(start.begin(), start.end(), bytes.begin());
}

bool is_jp2_file(Codestream bytes) {
    return starts_with(bytes, {0, 0, 0, 12, 'j', 'P'});
}

void check_layout(const DicomFrameLayout& layout, std::int64_t rows, std::int64_t columns,
                  std::int64_t samples, bool has_right_bits) {
    if (rows != layout.rows || columns != layout.columns || samples != layout.samples ||
        !has_right_bits) {
        throw std::runtime_error(
            "a compressed frame has another size or type than its header tells of");
    }
}

/// How many bytes a segment of RLE unpacks to.
std::size_t unpacked_size(Codestream segment) {
    std::size_t size = 0;
    for (std::size_t at = 0; at + 1 < segment.size();) {
        const std::size_t code = segment[at++];
        if (code < 128) {
            size += std::min(code + 1, segment.size() - at);
            at += code + 1;
        } else if (code > 128) {
            size += 257 - code;
            ++at;
        }
    }
    return size;
}

class Jpeg2000 {
public:
    Jpeg2000(Codestream bytes, const DicomFrameLayout& layout)
        : bytes_(bytes),
          codec_(opj_create_decompress(is_jp2_file(bytes) ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K)),
          stream_(opj_stream_default_create(OPJ_TRUE)) {
        if (!codec_ || !stream_) {
            throw std::bad_alloc();
        }
        opj_stream_set_user_data(stream_.get(), this, nullptr);
        opj_stream_set_user_data_length(stream_.get(), bytes.size());
        opj_stream_set_read_function(stream_.get(), on_read);
        opj_stream_set_skip_function(stream_.get(), on_skip);
        opj_stream_set_seek_function(stream_.get(), on_seek);
        opj_dparameters_t parameters;
        opj_set_default_decoder_parameters(&parameters);
        opj_setup_decoder(codec_.get(), &parameters);

        opj_image_t* image = nullptr;
        const OPJ_BOOL has_header = opj_read_header(stream_.get(), codec_.get(), &image);
        image_.reset(image);
        check(has_header);
        check_components(layout);
    }

    void decode(const DicomFrameLayout& layout, std::span<std::byte> samples) {
        check(opj_decode(codec_.get(), stream_.get(), image_.get()));
        check(opj_end_decompress(codec_.get(), stream_.get()));
        check_components(layout);
        switch (layout.bits_allocated) {
            case 8:
                return interleave<std::uint8_t>(samples);
            case 16:
                return interleave<std::uint16_t>(samples);
            case 32:
                return interleave<std::uint32_t>(samples);
            default:
                throw std::domain_error("JPEG 2000 in samples of that size");
        }
    }

private:
    static void check(OPJ_BOOL succeeded) {
        if (succeeded == OPJ_FALSE) {
            throw std::runtime_error("its JPEG 2000 is not valid");
        }
    }

    void check_components(const DicomFrameLayout& layout) const {
        for (const opj_image_comp_t& component : std::span(image_->comps, image_->numcomps)) {
            check_layout(layout, component.h, component.w, image_->numcomps,
                         static_cast<int>(component.prec) <= layout.bits_allocated);
        }
    }

    template <class Word>
    void interleave(std::span<std::byte> samples) const {
        auto* const words = reinterpret_cast<Word*>(samples.data());
        const std::size_t step = image_->numcomps;
        for (std::size_t channel = 0; channel < step; ++channel) {
            const OPJ_INT32* const values = image_->comps[channel].data;
            check(values != nullptr ? OPJ_TRUE : OPJ_FALSE);
            for (std::size_t i = 0; i < samples.size() / sizeof(Word) / step; ++i) {
                words[i * step + channel] = static_cast<Word>(values[i]);
            }
        }
    }

    static OPJ_SIZE_T on_read(void* destination, OPJ_SIZE_T count, void* self) {
        Jpeg2000& reader = *static_cast<Jpeg2000*>(self);
        count = std::min(count, reader.bytes_.size() - reader.position_);
        std::memcpy(destination, reader.bytes_.data() + reader.position_, count);
        reader.position_ += count;
        return count > 0 ? count : static_cast<OPJ_SIZE_T>(-1);
    }

    static OPJ_OFF_T on_skip(OPJ_OFF_T count, void* self) {
        const auto position = static_cast<OPJ_OFF_T>(static_cast<Jpeg2000*>(self)->position_);
        return on_seek(position + count, self) == OPJ_TRUE ? count : -1;
    }

    static OPJ_BOOL on_seek(OPJ_OFF_T position, void* self) {
        Jpeg2000& reader = *static_cast<Jpeg2000*>(self);
        if (position < 0 || position > std::ssize(reader.bytes_)) {
            return OPJ_FALSE;
        }
        reader.position_ = position;
        return OPJ_TRUE;
    }

    template <auto Destroy>
    struct Deleter {
        void operator()(auto* object) const { Destroy(object); }
    };

    Codestream bytes_;
    std::size_t position_ = 0;
    std::unique_ptr<opj_codec_t, Deleter<opj_destroy_codec>> codec_;
    std::unique_ptr<opj_stream_t, Deleter<opj_stream_destroy>> stream_;
    std::unique_ptr<opj_image_t, Deleter<opj_image_destroy>> image_;
};

}  // namespace

bool starts_frame(Codestream fragment) {
    return starts_with(fragment, {0xff, 0xd8, 0xff}) ||
           starts_with(fragment, {0xff, 0x4f, 0xff, 0x51}) || is_jp2_file(fragment);
}

void check_jpeg(Codestream bytes, const DicomFrameLayout& layout) {
    constexpr std::array<std::uint8_t, 5> frame_markers{0xc0, 0xc1, 0xc2, 0xc3, 0xf7};
    constexpr std::size_t frame_header_size = 10;
    const auto word_at = [&](std::size_t place) { return bytes[place] << 8 | bytes[place + 1]; };
    for (std::size_t at = 2; at + frame_header_size <= bytes.size() && bytes[at] == 0xff;) {
        const std::uint8_t marker = bytes[at + 1];
        if (std::find(frame_markers.begin(), frame_markers.end(), marker) != frame_markers.end()) {
            const int bits = bytes[at + 4] > 8 ? 16 : 8;
            check_layout(layout, word_at(at + 5), word_at(at + 7), bytes[at + 9],
                         bits == layout.bits_allocated);
            return;
        }
        at += marker == 0xff ? 1 : 2 + word_at(at + 2);
    }
    throw std::runtime_error("its JPEG has no header that can be read");
}

void check_rle(Codestream bytes, const DicomFrameLayout& layout) {
    constexpr std::size_t header_size = 64;
    const auto entry = [&](std::size_t index) {
        const Codestream word = bytes.subspan(4 * index, 4);
        return word[0] | word[1] << 8U | word[2] << 16U | std::size_t{word[3]} << 24U;
    };
    const std::size_t segments = layout.samples * layout.bits_allocated / 8;
    bool is_whole =
        bytes.size() >= header_size && segments < header_size / 4 && entry(0) == segments;
    for (std::size_t index = 1; is_whole && index <= segments; ++index) {
        const std::size_t start = entry(index);
        const std::size_t end = index < segments ? entry(index + 1) : bytes.size();
        is_whole = start >= header_size && start <= end && end <= bytes.size() &&
                   std::cmp_greater_equal(unpacked_size(bytes.subspan(start, end - start)),
                                          layout.rows * layout.columns);
    }
    if (!is_whole) {
        throw std::runtime_error("a compressed frame is too short for its size");
    }
}

void check_jpeg2000(Codestream bytes, const DicomFrameLayout& layout) {
    const Jpeg2000 header(bytes, layout);
}

void decode_jpeg2000(Codestream bytes, const DicomFrameLayout& layout,
                     std::span<std::byte> samples) {
    Jpeg2000(bytes, layout).decode(layout, samples);
}

}  // namespace pinion
