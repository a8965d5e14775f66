#include "io/png.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>

#include "array/elementwise.hpp"
#include "array/placement.hpp"
#include "base/scope_exit.hpp"

namespace pinion {
namespace {

constexpr std::size_t best_deflate_ratio = 1032;

/// libpng's state. It reports a failure by `longjmp`, which must skip no destructor.
struct Codec {
    png_structp png = nullptr;
    png_infop info = nullptr;
    std::array<char, 128> message{};

    void start(decltype(png_create_read_struct) create) {
        const auto on_error = [](png_structp failed, png_const_charp text) {
            auto& saved = static_cast<Codec*>(png_get_error_ptr(failed))->message;
            std::snprintf(saved.data(), saved.size(), "%s", text);
            png_longjmp(failed, 1);
        };
        png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (info == nullptr) {
            throw std::bad_alloc();
        }
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }

    /// Whether the calls succeeded. They must make no object that has a destructor.
    template <class Calls>
    bool attempt(const Calls& calls) {
        if (setjmp(png_jmpbuf(png)) != 0) {
            return false;
        }
        calls();
        return true;
    }

    void use_host_byte_order() const {
        if constexpr (std::endian::native == std::endian::little) {
            png_set_swap(png);
        }
    }
};

class Reader {
public:
    explicit Reader(InputFile& file) : file_(file) {}
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { png_destroy_read_struct(&codec_.png, &codec_.info, nullptr); }

    Array read() {
        codec_.start(png_create_read_struct);
        run([this] { read_header(); });
        Array image = allocate();
        auto* const pixels = image.writable_host_data<png_byte>();
        const std::size_t row_bytes = image.bytes() / static_cast<std::size_t>(image.extent(0));
        run([&] { read_pixels(pixels, row_bytes); });
        return image;
    }

private:
    template <class Calls>
    void run(const Calls& calls) {
        if (!codec_.attempt(calls)) {
            throw came_up_short_
                ? file_.read_error()
                : Error({"FILE", "DAMAGED"}, "damaged PNG: {}", codec_.message.data());
        }
    }

    void read_header() {
        png_set_read_fn(codec_.png, this, [](png_structp png, png_bytep bytes, std::size_t count) {
            Reader& reader = *static_cast<Reader*>(png_get_io_ptr(png));
            if (reader.file_.read_some(bytes, count) < count) {
                reader.came_up_short_ = true;
                png_error(png, "");
            }
        });
        // Of the optional chunks, this leaves only transparency, which must not be lost in silence.
        png_set_keep_unknown_chunks(codec_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_crc_action(codec_.png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_read_info(codec_.png, codec_.info);
    }

    // The size is checked from the header alone, before libpng allocates its own rows.
    Array allocate() const {
        png_const_structp png = codec_.png;
        png_const_infop info = codec_.info;
        const int colour = png_get_color_type(png, info);
        const bool has_alpha =
            (colour & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
        const int channels = ((colour & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (has_alpha ? 1 : 0);
        const DType type = png_get_bit_depth(png, info) == 16 ? DType::uint16 : DType::uint8;

        Shape shape{png_get_image_height(png, info), png_get_image_width(png, info)};
        if (channels > 1) {
            shape.push_back(channels);
        }
        decoded_bytes(type, shape);
        file_.expect(png_get_rowbytes(png, info) * png_get_image_height(png, info) /
                     best_deflate_ratio);
        return Array(type, shape).with_channels(channels > 1);
    }

    void read_pixels(png_bytep pixels, std::size_t row_bytes) const {
        png_structp png = codec_.png;
        png_set_expand(png);
        codec_.use_host_byte_order();
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, codec_.info);
        if (png_get_rowbytes(png, codec_.info) != row_bytes) {
            png_error(png, "its rows do not match its header");
        }
        const std::size_t height = png_get_image_height(png, codec_.info);
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t row = 0; row < height; ++row) {
                png_read_row(png, pixels + row * row_bytes, nullptr);
            }
        }
        png_read_end(png, nullptr);
    }

    InputFile& file_;
    Codec codec_;
    bool came_up_short_ = false;
};

void check_shape(const Shape& shape) {
    const bool is_too_long = std::any_of(shape.begin(), shape.end(), [](std::int64_t extent) {
        return extent > std::int64_t{PNG_UINT_31_MAX};
    });
    if (shape.product() == 0 || is_too_long || shape.size() > 3 ||
        (shape.size() == 3 && shape[2] > 4)) {
        throw Error({"VALUE", "SHAPE"},
                    "can't write an array of shape {} as PNG: it must be rows by columns, with up "
                    "to 4 channels as a third axis",
                    describe(shape));
    }
}

/// The image as dense uint8 or uint16 on the host.
Array samples_of(const Array& image) {
    const DType type = image.type();
    if (type == DType::uint8 || type == DType::uint16) {
        return dense_on_host(image);
    }
    if (!is_exact(type)) {
        throw Error({"VALUE", "TYPE"},
                    "can't write {} as PNG: scale the values, and convert them to uint8 or uint16",
                    name_of(type));
    }
    if (type == DType::boolean) {
        return dense_on_host(cast(image, DType::uint8) * 255);
    }

    const Array wide = dense_on_host(cast(image, DType::int64));
    const auto* const first = wide.host_data<std::int64_t>();
    const auto* const last = first + wide.size();
    if (std::any_of(first, last, [](std::int64_t value) { return value < 0 || value > 255; })) {
        throw Error({"VALUE", "RANGE"},
                    "can't write {} values outside 0 to 255 as PNG: scale them, or convert them "
                    "to uint16",
                    name_of(type));
    }
    Array samples(DType::uint8, image.shape());
    std::copy(first, last, samples.writable_host_data<std::uint8_t>());
    return samples;
}

}  // namespace

bool is_png(std::string_view head) {
    return head.starts_with("\x89PNG");
}

Array read_png(InputFile& file) {
    return Reader(file).read();
}

void write_png(AtomicFile& file, const Array& image) {
    constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    check_shape(image.shape());
    const Array samples = samples_of(image);
    const auto height = static_cast<png_uint_32>(image.extent(0));
    const auto width = static_cast<png_uint_32>(image.rank() > 1 ? image.extent(1) : 1);
    const int colour = colour_types[image.rank() > 2 ? image.extent(2) - 1 : 0];
    const int bits = samples.type() == DType::uint16 ? 16 : 8;
    const auto* const pixels = samples.host_data<png_byte>();
    const std::size_t row_bytes = samples.bytes() / height;

    Codec codec;
    const ScopeExit destroy([&] { png_destroy_write_struct(&codec.png, &codec.info); });
    codec.start(png_create_write_struct);
    const bool written = codec.attempt([&] {
        png_init_io(codec.png, file.stream());
        png_set_IHDR(codec.png, codec.info, width, height, bits, colour, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(codec.png, codec.info);
        codec.use_host_byte_order();
        for (std::size_t row = 0; row < height; ++row) {
            png_write_row(codec.png, pixels + row * row_bytes);
        }
        png_write_end(codec.png, nullptr);
    });
    // The commit reports a failure of the stream itself, with its cause.
    if (!written && std::ferror(file.stream()) == 0) {
        throw Error({"FILE", "FORMAT"}, "can't write the image as PNG: {}", codec.message.data());
    }
}

}  // namespace pinion
