#include "io/png.hpp"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstring>
#include <span>

#include "base/scope_exit.hpp"
#include "io/orientation.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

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
        if constexpr (host_is_little_endian) {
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

    Array read(std::optional<std::int64_t> page) {
        const Array image = new_image(start(page));
        auto* const pixels = image.writable_host_data<png_byte>();
        const std::size_t row_bytes = image.bytes() / static_cast<std::size_t>(image.extent(0));
        run([&] { read_pixels(pixels, row_bytes); });
        const std::optional<std::string_view> exif = chunk("eXIf");
        return exif ? Orientation::from_exif(*exif).applied_to(image, 0) : image;
    }

    ArrayForm describe(std::optional<std::int64_t> page) {
        file_.allow_seeking();
        const ArrayForm form = start(page);
        const std::optional<std::string_view> exif = chunk("eXIf");
        return Orientation::from_exif(exif ? std::string(*exif) : late_exif()).applied_to(form);
    }

private:
    /// Gives the form as it is stored.
    ArrayForm start(std::optional<std::int64_t> page) {
        codec_.start(png_create_read_struct);
        run([this] { read_header(); });
        check_page(page);
        return stored_form();
    }

    /// EXIF may follow the pixels, which libpng can't skip. It stands after a chunk's length and
    /// name.
    std::string late_exif() {
        constexpr std::size_t checksum_size = 4;
        std::array<png_byte, 8> head{};
        for (std::size_t at = file_.position() - head.size(); at + head.size() <= file_.size();) {
            file_.seek(at);
            file_.read(head.data(), head.size());
            const std::size_t length = png_get_uint_32(head.data());
            if (std::memcmp(&head[4], "eXIf", 4) == 0) {
                return file_.rest().substr(0, length);
            }
            at += head.size() + length + checksum_size;
        }
        return {};
    }

    template <class Calls>
    void run(const Calls& calls) {
        if (!codec_.attempt(calls)) {
            throw came_up_short_ ? file_.read_error() : damaged_file("PNG", codec_.message.data());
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
        // Of the optional chunks, this leaves those that must not be lost in silence: transparency,
        // the orientation and the count of frames.
        png_set_keep_unknown_chunks(codec_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(codec_.png, PNG_HANDLE_CHUNK_ALWAYS,
                                    reinterpret_cast<png_const_bytep>("eXIf\0acTL"), 2);
        png_set_crc_action(codec_.png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_read_info(codec_.png, codec_.info);
    }

    /// Among the chunks that have been kept so far.
    std::optional<std::string_view> chunk(std::string_view name) const {
        png_unknown_chunkp chunks = nullptr;
        const int count = png_get_unknown_chunks(codec_.png, codec_.info, &chunks);
        for (const png_unknown_chunk& kept : std::span(chunks, count)) {
            if (name == reinterpret_cast<const char*>(kept.name)) {
                return std::string_view(reinterpret_cast<const char*>(kept.data), kept.size);
            }
        }
        return std::nullopt;
    }

    void check_page(std::optional<std::int64_t> page) const {
        const std::string_view animation = chunk("acTL").value_or("");
        const png_uint_32 frames =
            animation.size() < 4
                ? 1
                : png_get_uint_32(reinterpret_cast<png_const_bytep>(animation.data()));
        if (frames > 1 && page != 0) {
            throw Error({"FILE", "FORMAT"},
                        "it is an animation of {} frames: give page=0 for its still picture, or "
                        "convert it to TIFF",
                        frames);
        }
        resolve_page(page.value_or(0), 1);
    }

    ArrayForm stored_form() const {
        png_const_structp png = codec_.png;
        png_const_infop info = codec_.info;
        const int colour = png_get_color_type(png, info);
        const bool has_alpha =
            (colour & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
        const int channels = ((colour & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (has_alpha ? 1 : 0);
        const DType type = png_get_bit_depth(png, info) == 16 ? DType::uint16 : DType::uint8;

        return image_form(type, png_get_image_height(png, info), png_get_image_width(png, info),
                          channels, has_alpha);
    }

    // The size is checked from the header alone, before libpng allocates its own rows.
    Array new_image(const ArrayForm& form) const {
        decoded_bytes(form.type, form.shape);
        file_.expect(png_get_rowbytes(codec_.png, codec_.info) * form.shape[0] /
                     best_deflate_ratio);
        return allocate(form);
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
        png_read_end(png, codec_.info);
    }

    InputFile& file_;
    Codec codec_;
    bool came_up_short_ = false;
};

}  // namespace

bool is_png(std::string_view head) {
    return head.starts_with("\x89PNG");
}

Array read_png(InputFile& file, std::optional<std::int64_t> page) {
    return Reader(file).read(page);
}

ArrayForm png_form(InputFile& file, std::optional<std::int64_t> page) {
    return Reader(file).describe(page);
}

void write_png(AtomicFile& file, const Array& image) {
    constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const Raster raster(image, {"PNG", PNG_UINT_31_MAX, {1, 2, 3, 4}, true});
    const int colour = colour_types[raster.channels - 1];
    const int bits = raster.samples.type() == DType::uint16 ? 16 : 8;

    Codec codec;
    const ScopeExit destroy([&] { png_destroy_write_struct(&codec.png, &codec.info); });
    codec.start(png_create_write_struct);
    const bool written = codec.attempt([&] {
        png_init_io(codec.png, file.stream());
        png_set_IHDR(codec.png, codec.info, raster.width, raster.height, bits, colour,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(codec.png, codec.info);
        codec.use_host_byte_order();
        for (std::size_t row = 0; row < raster.height; ++row) {
            png_write_row(codec.png, raster.row(row));
        }
        png_write_end(codec.png, nullptr);
    });
    // The commit reports a failure of the stream itself, with its cause.
    if (!written && std::ferror(file.stream()) == 0) {
        throw Error({"FILE", "FORMAT"}, "can't write the image as PNG: {}", codec.message.data());
    }
}

}  // namespace pinion
