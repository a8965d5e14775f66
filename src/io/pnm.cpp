#include "io/pnm.hpp"

#include <algorithm>
#include <limits>

#include "array/core/placement.hpp"
#include "base/arithmetic.hpp"
#include "io/pages.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

constexpr std::int64_t longest_side = std::numeric_limits<std::int32_t>::max();

bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// A header that is wrong, or whose lines were given other ends, shifts the samples.
Error excess_data() {
    return damaged_file("PNM", "it has more data than its header tells of");
}

/// Reads the header, and the samples of the plain forms.
class Scanner {
public:
    explicit Scanner(InputFile& file) : file_(file) {}

    /// Goes past the "P" that starts a picture, or else to the end of the file.
    bool finds_picture() {
        bool is_comment = false;
        for (char c = 0; file_.read_some(&c, 1) == 1;) {
            is_comment = c == '#' || (is_comment && c != '\n' && c != '\r');
            if (is_comment || is_space(c)) {
                continue;
            }
            if (c != 'P') {
                throw excess_data();
            }
            return true;
        }
        return false;
    }

    /// The next character that is not space.
    char symbol() {
        char c = next();
        while (is_space(c)) {
            c = next();
        }
        return c;
    }

    /// Takes the one space after the number too. Without that, it may have been cut short.
    std::int64_t number(std::string_view what, std::int64_t least, std::int64_t most) {
        std::int64_t value = 0;
        char c = symbol();
        for (; is_digit(c) && value <= most; c = next()) {
            value = value * 10 + (c - '0');
        }
        if (!is_space(c) || value < least || value > most) {
            throw damaged_file("PNM",
                               fmt::format("{} must be a number from {} to {}", what, least, most));
        }
        return value;
    }

private:
    char byte() {
        char c = 0;
        file_.read(&c, 1);
        return c;
    }

    /// A comment counts as the end of its line.
    char next() {
        char c = byte();
        if (c == '#') {
            while (c != '\n' && c != '\r') {
                c = byte();
            }
        }
        return c;
    }

    InputFile& file_;
};

void read_plain_bits(InputFile& file, const Array& image) {
    Scanner scanner(file);
    std::generate_n(image.writable_host_data<std::uint8_t>(), image.size(), [&] {
        const char bit = scanner.symbol();
        if (bit != '0' && bit != '1') {
            throw damaged_file("PNM", "a bit must be 0 or 1");
        }
        return bit == '0' ? 255 : 0;
    });
}

void read_packed_bits(InputFile& file, const Array& image) {
    const std::size_t width = image.extent(1);
    std::vector<std::uint8_t> row(divide_up(width, 8));
    auto* sample = image.writable_host_data<std::uint8_t>();
    for (std::int64_t y = 0; y < image.extent(0); ++y) {
        file.read(row.data(), row.size());
        for (std::size_t x = 0; x < width; ++x) {
            *sample++ = packed_field(row.data(), x, 1) == 0 ? 255 : 0;
        }
    }
}

template <class T>
void read_samples(InputFile& file, const Array& image, bool is_plain, std::int64_t top) {
    T* const first = image.writable_host_data<T>();
    T* const last = first + image.size();
    if (is_plain) {
        Scanner scanner(file);
        std::generate(first, last, [&] { return scanner.number("a sample", 0, top); });
        return;
    }
    file.read(first, image.bytes());
    if (sizeof(T) > 1 && host_is_little_endian) {
        swap_byte_order(image);
    }
    if (top < std::numeric_limits<T>::max() && *std::max_element(first, last) > top) {
        throw damaged_file("PNM", fmt::format("a sample must be a number from 0 to {}", top));
    }
}

struct PnmHeader {
    ArrayForm form;
    bool is_plain;
    bool is_bitmap;
    std::int64_t top;
};

/// The file stands after the "P".
PnmHeader read_pnm_header(InputFile& file) {
    // P1, P2 and P3 are the three kinds as text, and P4, P5 and P6 the same in binary.
    Scanner scanner(file);
    const int code = scanner.symbol() - '1';
    if (code < 0 || code > 5) {
        throw excess_data();
    }
    const auto kind = static_cast<PnmKind>(code % 3);
    const bool is_plain = code < 3;
    const bool is_bitmap = kind == PnmKind::bitmap;
    const std::int64_t width = scanner.number("the width", 1, longest_side);
    const std::int64_t height = scanner.number("the height", 1, longest_side);
    const std::int64_t top = is_bitmap ? 1 : scanner.number("the largest value", 1, 65535);

    return {image_form(top > 255 ? DType::uint16 : DType::uint8, height, width,
                       kind == PnmKind::colour ? 3 : 1),
            is_plain, is_bitmap, top};
}

Array read_picture(InputFile& file, const PnmHeader& header) {
    const auto& [form, is_plain, is_bitmap, top] = header;
    const std::size_t bytes = decoded_bytes(form.type, form.shape);
    file.expect(is_bitmap ? bytes / 8 : bytes);
    Array image = allocate(form);
    if (is_bitmap && is_plain) {
        read_plain_bits(file, image);
    } else if (is_bitmap) {
        read_packed_bits(file, image);
    } else if (form.type == DType::uint8) {
        read_samples<std::uint8_t>(file, image, is_plain, top);
    } else {
        read_samples<std::uint16_t>(file, image, is_plain, top);
    }
    return image;
}

/// Only reading the plain forms finds their end.
ArrayForm skip_picture(InputFile& file, const PnmHeader& header) {
    const Shape& shape = header.form.shape;
    if (header.is_plain) {
        read_picture(file, header);
    } else if (header.is_bitmap) {
        file.seek(file.position() + shape[0] * divide_up(shape[1], 8));
    } else {
        file.seek(file.position() + checked_size(shape) * size_of(header.form.type));
    }
    return header.form;
}

void write_bitmap(AtomicFile& file, const Raster& raster) {
    file.write(fmt::format("P4\n{} {}\n", raster.width, raster.height));
    for (std::size_t y = 0; y < raster.height; ++y) {
        const std::uint8_t* const samples = raster.row(y);
        std::string row(divide_up(raster.width, 8), 0);
        for (std::size_t x = 0; x < raster.width; ++x) {
            if (samples[x] == 0) {
                row[x / 8] = static_cast<char>(row[x / 8] | 0x80 >> x % 8);
            } else if (samples[x] != 255) {
                throw Error({"VALUE", "RANGE"},
                            "can't write the value {} as PBM: give a bool mask, or 0 and 255",
                            samples[x]);
            }
        }
        file.write(row);
    }
}

void write_samples(AtomicFile& file, const Raster& raster) {
    const bool is_wide = raster.samples.type() == DType::uint16;
    file.write(fmt::format("P{}\n{} {}\n{}\n", raster.channels == 1 ? 5 : 6, raster.width,
                           raster.height, is_wide ? 65535 : 255));
    Array samples = raster.samples;
    if (is_wide && host_is_little_endian) {
        samples = to_host(samples);
        swap_byte_order(samples);
    }
    file.write({samples.host_data<char>(), samples.bytes()});
}

}  // namespace

bool is_pnm(std::string_view head) {
    return head.size() > 2 && head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
           (is_space(head[2]) || head[2] == '#');
}

Array read_pnm(InputFile& file, std::optional<std::int64_t> page) {
    const auto next = [&] {
        return Scanner(file).finds_picture()
                   ? std::optional(read_picture(file, read_pnm_header(file)))
                   : std::nullopt;
    };
    return gather_pages(next, page);
}

ArrayForm pnm_form(InputFile& file, std::optional<std::int64_t> page) {
    const auto next = [&] {
        return Scanner(file).finds_picture()
                   ? std::optional(skip_picture(file, read_pnm_header(file)))
                   : std::nullopt;
    };
    return gather_forms(next, page);
}

void write_pnm(AtomicFile& file, const Array& image, PnmKind kind) {
    switch (kind) {
        case PnmKind::bitmap:
            return write_bitmap(file, Raster(image, {"PBM", longest_side, {1}, false}));
        case PnmKind::grey:
            return write_samples(file, Raster(image, {"PGM", longest_side, {1}, true}));
        case PnmKind::colour:
            return write_samples(file, Raster(image, {"PPM", longest_side, {3}, true}));
        case PnmKind::any:
            return write_samples(file, Raster(image, {"PNM", longest_side, {1, 3}, true}));
    }
}

}  // namespace pinion
