#include "io/bmp.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "base/arithmetic.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

constexpr std::size_t file_header_size = 14;

// The size of the second header tells its version.
constexpr std::size_t core_header_size = 12;
constexpr std::size_t info_header_size = 40;
constexpr std::size_t rgb_masks_header_size = 52;
constexpr std::size_t rgba_masks_header_size = 56;
constexpr std::size_t os2_header_size = 64;
constexpr std::size_t v4_header_size = 108;
constexpr std::size_t v5_header_size = 124;

enum class Compression : std::uint8_t { none, rle8, rle4, fields, jpeg, png, alpha_fields };

/// The bits of red, green, blue and alpha in a pixel.
using Masks = std::array<std::uint32_t, 4>;
constexpr Masks byte_masks{0xff0000, 0xff00, 0xff, 0};
constexpr Masks five_bit_masks{0x7c00, 0x3e0, 0x1f, 0};

std::size_t padded_row_bytes(std::size_t width, std::size_t bits) {
    return divide_up(width * bits, 32) * 4;
}

struct BmpHeader {
    std::size_t pixels_offset = 0;
    std::size_t size = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
    bool is_top_down = false;
    int bits = 0;
    Compression compression = Compression::none;
    std::size_t colours = 0;
    Masks masks{};

    bool has_palette() const { return bits <= 8; }
    bool has_runs() const {
        return compression == Compression::rle8 || compression == Compression::rle4;
    }
};

Compression checked_compression(std::uint32_t code, const BmpHeader& header) {
    // OS/2 gave the codes after these two other meanings.
    const bool is_os2 = header.size == os2_header_size || header.size < info_header_size;
    const auto last = is_os2 ? Compression::rle4 : Compression::alpha_fields;
    if (code > static_cast<std::uint32_t>(last)) {
        throw Error({"FILE", "FORMAT"}, "a BMP with compression {} is not supported", code);
    }
    const auto compression = static_cast<Compression>(code);
    const int bits = header.bits;
    bool fits = bits == 16 || bits == 32;
    switch (compression) {
        case Compression::none:
            fits = fits || bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 24;
            break;
        case Compression::rle8:
        case Compression::rle4:
            fits = bits == (compression == Compression::rle8 ? 8 : 4);
            break;
        case Compression::jpeg:
        case Compression::png:
            throw Error({"FILE", "FORMAT"}, "a BMP that wraps a {} image is not supported",
                        compression == Compression::png ? "PNG" : "JPEG");
        default:
            break;
    }
    if (!fits) {
        throw damaged_file("BMP",
                           fmt::format("compression {} can't have {} bits a pixel", code, bits));
    }
    return compression;
}

BmpHeader read_bmp_header(InputFile& file) {
    // A field that an older header lacks stays 0, which is its default.
    std::array<std::uint8_t, v5_header_size> bytes{};
    const auto field = [&](std::size_t offset, std::size_t size = 4) {
        return static_cast<std::uint32_t>(little_endian(&bytes[offset], size));
    };
    BmpHeader header;
    file.read(bytes.data(), file_header_size);
    header.pixels_offset = field(10);
    bytes = {};
    file.read(bytes.data(), 4);
    header.size = field(0);
    if (header.size < core_header_size || header.size > v5_header_size) {
        throw damaged_file("BMP", fmt::format("its header claims {} bytes", header.size));
    }
    file.read(&bytes[4], header.size - 4);

    const bool is_core = header.size == core_header_size;
    const std::int64_t height = is_core ? field(6, 2) : sign_extended(field(8), 32);
    header.width = is_core ? field(4, 2) : sign_extended(field(4), 32);
    header.height = std::abs(height);
    header.is_top_down = height < 0;
    header.bits = static_cast<int>(field(is_core ? 10 : 14, 2));
    header.compression = checked_compression(field(16), header);
    header.colours = field(32);
    if (header.width <= 0 || header.height == 0) {
        throw damaged_file("BMP",
                           fmt::format("it claims to be {}x{}", header.height, header.width));
    }

    header.masks = header.bits == 16 ? five_bit_masks : byte_masks;
    if (header.compression >= Compression::fields) {
        // The masks follow a header that is too short to hold them.
        const std::size_t end = header.compression == Compression::fields ? rgb_masks_header_size
                                                                          : rgba_masks_header_size;
        if (header.size < end) {
            file.read(&bytes[header.size], end - header.size);
        }
        header.masks = {field(40), field(44), field(48), field(52)};
    }
    if (header.pixels_offset < file.position()) {
        throw damaged_file("BMP", "its pixels start inside its header");
    }
    return header;
}

using Colour = std::array<std::uint8_t, 3>;

std::vector<Colour> read_palette(InputFile& file, const BmpHeader& header) {
    if (!header.has_palette()) {
        return {};
    }
    const std::size_t entry_bytes = header.size == core_header_size ? 3 : 4;
    const std::size_t all = std::size_t{1} << header.bits;
    const std::size_t room = (header.pixels_offset - file.position()) / entry_bytes;
    std::vector<Colour> palette(std::min({header.colours == 0 ? all : header.colours, all, room}));
    for (Colour& colour : palette) {
        std::array<std::uint8_t, 4> entry{};
        file.read(entry.data(), entry_bytes);
        colour = {entry[2], entry[1], entry[0]};
    }
    return palette;
}

ArrayForm form_of(const BmpHeader& header, const std::vector<Colour>& palette) {
    std::int64_t channels = header.masks[3] != 0 ? 4 : 3;
    if (header.has_palette()) {
        const auto is_grey = [](const Colour& c) { return c[0] == c[1] && c[1] == c[2]; };
        channels = std::all_of(palette.begin(), palette.end(), is_grey) ? 1 : 3;
    }
    return image_form(DType::uint8, header.height, header.width, channels, channels == 4);
}

/// Expands run-length data a row at a time, to a byte for each index. Skipped pixels get index 0.
class RunDecoder {
public:
    RunDecoder(InputFile& file, int bits) : file_(file), bits_(bits) {}

    void read_row(std::uint8_t* row, std::size_t width) {
        std::fill_n(row, width, 0);
        if (rows_to_skip_ > 0) {
            --rows_to_skip_;
            return;
        }
        while (!is_finished_) {
            const auto [count, value] = next_pair();
            if (count > 0) {
                put(row, width, count, [&, v = value](std::size_t i) {
                    return packed_field(&v, i % (8 / bits_), bits_);
                });
            } else if (value == end_of_row) {
                column_ = 0;
                return;
            } else if (value == end_of_picture) {
                is_finished_ = true;
            } else if (value == jump) {
                const auto [columns, rows] = next_pair();
                column_ += columns;
                if (rows > 0) {
                    rows_to_skip_ = rows - 1;
                    return;
                }
            } else {
                std::array<std::uint8_t, 256> literal{};
                file_.read(literal.data(), divide_up(value * bits_, 16) * 2);
                put(row, width, value,
                    [&](std::size_t i) { return packed_field(literal.data(), i, bits_); });
            }
        }
    }

private:
    static constexpr std::uint8_t end_of_row = 0;
    static constexpr std::uint8_t end_of_picture = 1;
    static constexpr std::uint8_t jump = 2;

    std::array<std::uint8_t, 2> next_pair() {
        std::array<std::uint8_t, 2> pair{};
        file_.read(pair.data(), pair.size());
        return pair;
    }

    template <class Index>
    void put(std::uint8_t* row, std::size_t width, std::size_t count, const Index& index) {
        // Some writers encode a row's padding too.
        if (column_ + count > padded_row_bytes(width, bits_) * 8 / bits_) {
            throw damaged_file("BMP", "a run passes the end of its row");
        }
        for (std::size_t i = 0; i < count && column_ + i < width; ++i) {
            row[column_ + i] = index(i);
        }
        column_ += count;
    }

    InputFile& file_;
    int bits_;
    std::size_t column_ = 0;
    int rows_to_skip_ = 0;
    bool is_finished_ = false;
};

void look_up(const std::uint8_t* row, int bits, const std::vector<Colour>& palette,
             std::span<std::uint8_t> samples, std::size_t channels) {
    for (std::size_t x = 0; x < samples.size() / channels; ++x) {
        const std::size_t index = bits == 8 ? row[x] : packed_field(row, x, bits);
        if (index >= palette.size()) {
            throw damaged_file("BMP", fmt::format("a pixel has colour {} of a palette of {}", index,
                                                  palette.size()));
        }
        for (std::size_t channel = 0; channel < channels; ++channel) {
            samples[x * channels + channel] = palette[index][channel];
        }
    }
}

void split_fields(const std::uint8_t* row, const BmpHeader& header, std::span<std::uint8_t> samples,
                  std::size_t channels) {
    const std::size_t pixel_bytes = header.bits / 8;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        const std::uint32_t mask = header.masks[channel];
        const int shift = mask == 0 ? 0 : std::countr_zero(mask);
        const std::uint32_t top = mask >> shift;
        const bool is_byte = top == 255 && shift % 8 == 0 && shift < header.bits;
        const std::uint8_t* pixel = row;
        for (std::size_t i = channel; i < samples.size(); i += channels, pixel += pixel_bytes) {
            samples[i] = is_byte
                             ? pixel[shift / 8]
                             : scaled_to_byte((little_endian(pixel, pixel_bytes) & mask) >> shift,
                                              std::max(top, 1U));
        }
    }
}

void append(std::string& bytes, std::size_t size, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) {
        for (std::size_t i = 0; i < size; ++i) {
            bytes.push_back(static_cast<char>(value >> 8 * i));
        }
    }
}

/// Grey gets a palette, and alpha needs the later header.
std::string headers_for(const Raster& raster, std::size_t row_bytes) {
    constexpr std::uint32_t pixels_per_metre = 2835;
    constexpr std::uint32_t srgb = 0x73524742;
    const bool has_alpha = raster.channels == 4;
    const std::size_t colours = raster.channels == 1 ? 256 : 0;
    const std::size_t header_size = has_alpha ? v4_header_size : info_header_size;
    const std::size_t offset = file_header_size + header_size + 4 * colours;
    const std::size_t pixel_bytes = raster.height * row_bytes;
    if (offset + pixel_bytes > std::numeric_limits<std::uint32_t>::max()) {
        throw Error({"LIMIT", "SIZE"}, "can't write the image as BMP: it would pass 4 GiB");
    }
    const auto compression = has_alpha ? Compression::fields : Compression::none;

    std::string bytes = "BM";
    append(bytes, 4, {offset + pixel_bytes, 0, offset, header_size, raster.width, raster.height});
    append(bytes, 2, {1, 8 * raster.channels});
    append(bytes, 4, {static_cast<std::uint32_t>(compression), pixel_bytes});
    append(bytes, 4, {pixels_per_metre, pixels_per_metre, colours, 0});
    if (has_alpha) {
        append(bytes, 4, {byte_masks[0], byte_masks[1], byte_masks[2], 0xff000000, srgb});
        bytes.resize(offset);
    }
    for (std::size_t grey = 0; grey < colours; ++grey) {
        append(bytes, 1, {grey, grey, grey, 0});
    }
    return bytes;
}

}  // namespace

bool is_bmp(std::string_view head) {
    return head.starts_with("BM");
}

ArrayForm bmp_form(InputFile& file, std::optional<std::int64_t> page) {
    resolve_page(page.value_or(0), 1);
    const BmpHeader header = read_bmp_header(file);
    return form_of(header, read_palette(file, header));
}

Array read_bmp(InputFile& file, std::optional<std::int64_t> page) {
    resolve_page(page.value_or(0), 1);
    const BmpHeader header = read_bmp_header(file);
    const std::vector<Colour> palette = read_palette(file, header);
    const ArrayForm form = form_of(header, palette);
    const std::size_t channels = form.has_channels ? form.shape.back() : 1;
    const std::size_t row_samples = decoded_bytes(form.type, form.shape) / header.height;

    // Runs expand to 8 bits.
    const int bits = header.has_runs() ? 8 : header.bits;
    const std::size_t row_bytes = padded_row_bytes(header.width, bits);
    file.seek(header.pixels_offset);
    file.expect(header.has_runs() ? 2 : row_bytes * header.height);

    Array image = allocate(form);
    auto* const pixels = image.writable_host_data<std::uint8_t>();
    const auto row = std::make_unique_for_overwrite<std::uint8_t[]>(row_bytes);
    RunDecoder runs(file, header.bits);
    for (std::int64_t done = 0; done < header.height; ++done) {
        if (header.has_runs()) {
            runs.read_row(row.get(), header.width);
        } else {
            file.read(row.get(), row_bytes);
        }
        const std::int64_t y = header.is_top_down ? done : header.height - 1 - done;
        const std::span samples(pixels + y * row_samples, row_samples);
        if (header.has_palette()) {
            look_up(row.get(), bits, palette, samples, channels);
        } else {
            split_fields(row.get(), header, samples, channels);
        }
    }
    return image;
}

void write_bmp(AtomicFile& file, const Array& image) {
    const Raster raster(image, {"BMP", std::numeric_limits<std::int32_t>::max(), {1, 3, 4}, false});
    std::string row(padded_row_bytes(raster.width, 8 * raster.channels), 0);
    file.write(headers_for(raster, row.size()));
    const std::size_t used = raster.row_bytes();
    for (std::size_t y = raster.height; y-- > 0;) {
        std::copy_n(raster.row(y), used, row.begin());
        for (std::size_t i = 0; raster.channels > 1 && i < used; i += raster.channels) {
            std::swap(row[i], row[i + 2]);
        }
        file.write(row);
    }
}

}  // namespace pinion
