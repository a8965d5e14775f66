#include <algorithm>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "io/dicom/dicom.hpp"
#include "io/dicom/header.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

/// The frames to read.
struct Frames {
    std::int64_t first;
    std::int64_t count;
};

std::int64_t frame_samples(const DicomHeader& header) {
    return header.rows * header.columns * header.samples;
}

void check_layout(const DicomHeader& header) {
    const bool is_grey = header.photometric == "MONOCHROME1" || header.photometric == "MONOCHROME2";
    if (!is_grey && header.photometric != "RGB") {
        throw Error({"FILE", "FORMAT"},
                    "DICOM colour {} is not supported: it must be MONOCHROME1, MONOCHROME2, or RGB",
                    quote(header.photometric));
    }
    if (header.samples != (is_grey ? 1 : 3)) {
        throw damaged_file("DICOM", fmt::format("{} can't have {} samples a pixel",
                                                header.photometric, header.samples));
    }
    if (header.rows == 0 || header.columns == 0 || header.frames < 1) {
        throw damaged_file("DICOM", fmt::format("it claims {} frames of {}x{}", header.frames,
                                                header.rows, header.columns));
    }
    for (const std::size_t count : {header.slopes.size(), header.intercepts.size()}) {
        if (count > 1 && count != static_cast<std::size_t>(header.frames)) {
            throw damaged_file("DICOM", fmt::format("it has {} rescale values for {} frames", count,
                                                    header.frames));
        }
    }
}

DType stored_type(const DicomHeader& header) {
    const int bits = header.bits_allocated;
    if (header.is_real && (bits == 32 || bits == 64)) {
        return bits == 32 ? DType::float32 : DType::float64;
    }
    if (!header.is_real && bits == 1) {
        return DType::uint8;
    }
    if (!header.is_real && (bits == 8 || bits == 16 || bits == 32 || bits == 64)) {
        return integer_type(bits / 8, header.has_sign);
    }
    throw Error({"FILE", "FORMAT"}, "DICOM with {} bits allocated to a sample is not supported",
                bits);
}

bool is_rescaled(const DicomHeader& header) {
    const auto differs = [](const std::vector<double>& values, double plain) {
        return std::any_of(values.begin(), values.end(), [=](double v) { return v != plain; });
    };
    return differs(header.slopes, 1) || differs(header.intercepts, 0);
}

/// Single bits run on from frame to frame, lowest first. They become 0 and 255.
void read_bits(InputFile& file, std::size_t first_bit, const Array& stored, bool is_inverted) {
    const std::size_t skipped = first_bit % 8;
    const std::size_t count = stored.size();
    std::vector<std::uint8_t> bytes(divide_up(skipped + count, 8));
    file.read(bytes.data(), bytes.size());
    auto* const samples = stored.writable_host_data<std::uint8_t>();
    for (std::size_t i = 0; i < count; ++i) {
        const bool is_set = (bytes[(skipped + i) / 8] >> (skipped + i) % 8 & 1) != 0;
        samples[i] = is_set != is_inverted ? 255 : 0;
    }
}

/// Drops the bits around the stored ones, which may hold overlays or rubbish.
void extract_stored_bits(const DicomHeader& header, const Array& stored, bool is_inverted) {
    const int bits = header.bits_stored.value_or(header.bits_allocated);
    const int end = header.high_bit.value_or(bits - 1) + 1;
    if (bits == 0 || bits > end || end > header.bits_allocated) {
        throw damaged_file("DICOM", fmt::format("{} bits that end at bit {} do not fit in {}", bits,
                                                end - 1, header.bits_allocated));
    }
    if (bits == header.bits_allocated && !is_inverted) {
        return;
    }
    with_unsigned(size_of(stored.type()), [&](auto word) {
        auto* const first = stored.writable_host_data<decltype(word)>();
        std::transform(first, first + stored.size(), first, [&](std::uint64_t cell) {
            const std::uint64_t value = (is_inverted ? ~cell : cell) >> (end - bits);
            return header.has_sign ? sign_extended(value, bits) : value & low_bits(bits);
        });
    });
}

/// The frames as dense pages, rows, columns and samples.
Array read_frames(InputFile& file, const DicomHeader& header, DType type, Frames frames) {
    const bool is_inverted = header.photometric == "MONOCHROME1";
    const std::size_t first_bit = frames.first * frame_samples(header) * header.bits_allocated;
    const Array stored(
        type, header.is_planar ? Shape{frames.count, header.samples, header.rows, header.columns}
                               : Shape{frames.count, header.rows, header.columns, header.samples});
    file.seek(file.position() + first_bit / 8);
    if (header.bits_allocated == 1) {
        read_bits(file, first_bit, stored, is_inverted);
    } else {
        file.read(stored.writable_host_bytes(), stored.bytes());
        if constexpr (!host_is_little_endian) {
            swap_byte_order(stored);
        }
        if (!header.is_real) {
            extract_stored_bits(header, stored, is_inverted);
        }
    }
    return header.is_planar ? dense_on_host(permute(stored, {0, 2, 3, 1})) : stored;
}

/// Works in float64 a row at a time, and so rounds once.
Array rescaled(const DicomHeader& header, const Array& stored, DType type, Frames frames) {
    const auto for_frame = [](const std::vector<double>& values, std::int64_t frame, double plain) {
        return values.empty() ? plain : values[values.size() == 1 ? 0 : frame];
    };
    Array result(type, stored.shape());
    std::vector<double> row(header.columns * header.samples);
    for (std::int64_t y = 0; y < frames.count * header.rows; ++y) {
        const std::int64_t frame = frames.first + y / header.rows;
        const double slope = for_frame(header.slopes, frame, 1);
        const double intercept = for_frame(header.intercepts, frame, 0);
        const std::size_t start = y * row.size();
        convert_samples(stored.type(), stored.host_bytes() + start * size_of(stored.type()),
                        DType::float64, row.data(), row.size());
        for (double& value : row) {
            value = value * slope + intercept;
        }
        convert_samples(DType::float64, row.data(), type,
                        result.writable_host_bytes() + start * size_of(type), row.size());
    }
    return result;
}

}  // namespace

Array read_dicom(InputFile& file, std::optional<std::int64_t> page) {
    const DicomHeader header = read_dicom_header(file);
    check_layout(header);
    const DType type = stored_type(header);
    const bool is_scaled = is_rescaled(header) && header.bits_allocated > 1;
    const Frames frames =
        page ? Frames{resolve_page(*page, header.frames), 1} : Frames{0, header.frames};
    ArrayForm form = image_form(is_scaled ? inexact_type(type) : type, header.rows, header.columns,
                                header.samples);
    if (frames.count > 1) {
        form = stack_form(form, frames.count);
    }

    decoded_bytes(form.type, form.shape);
    file.expect(header.pixel_bytes);
    const std::int64_t frames_held =
        header.pixel_bytes * 8 / (frame_samples(header) * header.bits_allocated);
    if (frames_held < header.frames) {
        throw damaged_file(
            "DICOM", fmt::format("its {} bytes of pixels are too few for {} frames of {}x{}",
                                 header.pixel_bytes, header.frames, header.rows, header.columns));
    }

    Array pixels = read_frames(file, header, type, frames);
    if (is_scaled) {
        pixels = rescaled(header, pixels, form.type, frames);
    }
    return pixels.view(Layout::row_major(form.shape), form.has_channels);
}

}  // namespace pinion
