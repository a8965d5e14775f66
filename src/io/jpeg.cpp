#include "io/jpeg.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

// These need <cstdio> before them, and the codes of messages depend on jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "base/scope_exit.hpp"
#include "io/orientation.hpp"
#include "io/pages.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

// Each scan of a progressive file may take a few bytes and still cost a pass over the picture.
constexpr int most_scans = 500;
constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int iso_marker = JPEG_APP0 + 2;
constexpr int least_quality_for_full_colour = 90;

/// libjpeg's failures, which it reports by `longjmp`. That must skip no destructor.
struct Trap : jpeg_error_mgr {
    Trap() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = leave;
        // libjpeg only warns of most damage, and makes up the pixels.
        emit_message = [](j_common_ptr codec, int level) {
            if (level < 0 && !is_harmless(codec)) {
                leave(codec);
            }
        };
    }

    /// Whether the calls succeeded. They must make no object that has a destructor.
    template <class Calls>
    bool attempt(const Calls& calls) {
        if (setjmp(landing) != 0) {
            return false;
        }
        calls();
        return true;
    }

    [[noreturn]] static void leave(j_common_ptr codec) {
        Trap& trap = *static_cast<Trap*>(codec->err);
        trap.format_message(codec, trap.message.data());
        std::longjmp(trap.landing, 1);
    }

    static bool is_harmless(j_common_ptr codec) {
        const int code = codec->err->msg_code;
        if (code == JWRN_EXTRANEOUS_DATA) {
            // Cameras pad their data with zeros or a few stray bytes. More means that the decoder
            // lost its way and finished early.
            const auto* const decoder = reinterpret_cast<j_decompress_ptr>(codec);
            const JOCTET* const end = decoder->src->next_input_byte;
            return decoder->input_scan_number == 0 || codec->err->msg_parm.i[0] <= 16 ||
                   std::all_of(end - 8, end, [](JOCTET byte) { return byte == 0; });
        }
        return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    }

    std::jmp_buf landing{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

/// Reads the picture at the start of some of a file's bytes.
class JpegReader {
public:
    JpegReader(const InputFile& file, std::string_view bytes) : file_(file), bytes_(bytes) {
        codec_.err = &trap_;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&codec_); }

    /// Comes first, and gives the rows, columns and components as they are stored.
    Shape start() {
        run([this] { read_header(); });
        return {codec_.image_height, codec_.image_width, codec_.num_components};
    }

    /// Whether the picture only says how to brighten another on a display of high dynamic range.
    bool is_gain_map() const {
        const auto tells_of_gain = [](std::string_view data) {
            return data.starts_with("urn:iso:std:iso:ts:21496") ||
                   data.find("hdrgm:") != std::string_view::npos;
        };
        return find_marker(tells_of_gain).has_value();
    }

    /// What follows the picture, once it has been read.
    std::string_view rest() const {
        return bytes_.substr(bytes_.size() - codec_.src->bytes_in_buffer);
    }

    /// Goes past the picture without decoding it, and gives the form that `read` would.
    ArrayForm skip() {
        const std::size_t end = rest().find("\xff\xd9");
        codec_.src->bytes_in_buffer = end == std::string_view::npos ? 0 : rest().size() - end - 2;
        return find_orientation().applied_to(stored_form());
    }

    Array read() {
        const ArrayForm form = stored_form();
        decoded_bytes(form.type, form.shape);
        const Orientation orientation = find_orientation();
        const Array image = allocate(form);
        auto* const pixels = image.writable_host_data<JSAMPLE>();
        std::vector<JSAMPLE> inks(codec_.out_color_space == JCS_CMYK ? 4 * codec_.image_width : 0);
        run([&] { read_pixels(pixels, image.strides()[0], inks); });
        return orientation.applied_to(image, 0);
    }

private:
    ArrayForm stored_form() const {
        if (codec_.out_color_space == JCS_UNKNOWN) {
            throw Error({"FILE", "FORMAT"}, "a JPEG of {} components is not supported",
                        codec_.num_components);
        }
        return image_form(DType::uint8, codec_.image_height, codec_.image_width,
                          codec_.num_components == 1 ? 1 : 3);
    }

    template <class Calls>
    void run(const Calls& calls) {
        if (trap_.attempt(calls)) {
            return;
        }
        if (codec_.input_scan_number > most_scans) {
            throw Error({"LIMIT", "SIZE"}, "a JPEG may have {} scans", most_scans);
        }
        switch (trap_.msg_code) {
            case JWRN_JPEG_EOF:
                throw file_.read_error();
            case JERR_OUT_OF_MEMORY:
                throw std::bad_alloc();
            case JERR_BAD_PRECISION:
            case JERR_SOF_UNSUPPORTED:
                throw Error({"FILE", "FORMAT"}, "only lossy 8-bit JPEG is supported: {}",
                            trap_.message.data());
            default:
                throw damaged_file("JPEG", trap_.message.data());
        }
    }

    void read_header() {
        jpeg_create_decompress(&codec_);
        progress_.progress_monitor = [](j_common_ptr codec) {
            if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > most_scans) {
                Trap::leave(codec);
            }
        };
        codec_.progress = &progress_;
        jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
        jpeg_save_markers(&codec_, exif_marker, 0xffff);
        jpeg_save_markers(&codec_, iso_marker, 0xffff);
        jpeg_read_header(&codec_, TRUE);
    }

    template <class Test>
    std::optional<std::string_view> find_marker(const Test& test) const {
        for (const auto* marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
            if (test(data)) {
                return data;
            }
        }
        return std::nullopt;
    }

    // XMP shares EXIF's marker.
    Orientation find_orientation() const {
        const auto exif =
            find_marker([](std::string_view data) { return data.starts_with(exif_name); });
        return exif ? Orientation::from_exif(*exif) : Orientation();
    }

    /// `inks` is room for a row of CMYK, or is empty for other colours.
    void read_pixels(JSAMPLE* row, std::size_t row_bytes, std::vector<JSAMPLE>& inks) {
        jpeg_start_decompress(&codec_);
        for (; codec_.output_scanline < codec_.output_height; row += row_bytes) {
            JSAMPROW target = inks.empty() ? row : inks.data();
            jpeg_read_scanlines(&codec_, &target, 1);
            if (!inks.empty()) {
                cmyk_to_rgb(target, row, codec_.output_width, codec_.saw_Adobe_marker != 0);
            }
        }
        jpeg_finish_decompress(&codec_);
    }

    const InputFile& file_;
    std::string_view bytes_;
    Trap trap_;
    jpeg_progress_mgr progress_{};
    jpeg_decompress_struct codec_{};
};

/// The pictures of a file, one after another.
class JpegPictures {
public:
    explicit JpegPictures(InputFile& file) : file_(file), bytes_(file.rest()), rest_(bytes_) {}

    /// What `take` makes of the next one, if there is one.
    template <class Result>
    std::optional<Result> next(Result (JpegReader::*take)()) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of('\0'), rest_.size()));
        if (!is_jpeg(rest_)) {
            return std::nullopt;
        }
        JpegReader reader(file_, rest_);
        const Shape size = reader.start();
        // Cameras put previews and maps of depth or brightness after a photograph.
        if (first_size_ && (size != *first_size_ || reader.is_gain_map())) {
            return std::nullopt;
        }
        first_size_ = size;
        Result result = (reader.*take)();
        rest_ = reader.rest();
        return result;
    }

private:
    const InputFile& file_;
    std::string bytes_;
    std::string_view rest_;
    std::optional<Shape> first_size_;
};

void encode(jpeg_compress_struct& codec, const Raster& raster, int quality) {
    codec.image_height = raster.height;
    codec.image_width = raster.width;
    codec.input_components = static_cast<int>(raster.channels);
    codec.in_color_space = raster.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    if (quality >= least_quality_for_full_colour) {
        codec.comp_info[0].h_samp_factor = 1;
        codec.comp_info[0].v_samp_factor = 1;
    }
    jpeg_start_compress(&codec, TRUE);
    while (codec.next_scanline < codec.image_height) {
        auto* row = const_cast<JSAMPLE*>(raster.row(codec.next_scanline));
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
}

}  // namespace

bool is_jpeg(std::string_view head) {
    return head.starts_with("\xff\xd8\xff");
}

Array read_jpeg(InputFile& file, std::optional<std::int64_t> page) {
    JpegPictures pictures(file);
    return gather_pages([&] { return pictures.next(&JpegReader::read); }, page);
}

ArrayForm jpeg_form(InputFile& file, std::optional<std::int64_t> page) {
    JpegPictures pictures(file);
    return gather_forms([&] { return pictures.next(&JpegReader::skip); }, page);
}

void write_jpeg(AtomicFile& file, const Array& image, int quality) {
    const Raster raster(image, {"JPEG", JPEG_MAX_DIMENSION, {1, 3}, false});
    Trap trap;
    jpeg_compress_struct codec{};
    codec.err = &trap;
    const ScopeExit destroy([&] { jpeg_destroy_compress(&codec); });
    const bool written = trap.attempt([&] {
        jpeg_create_compress(&codec);
        jpeg_stdio_dest(&codec, file.stream());
        encode(codec, raster, quality);
    });
    // The commit reports a failure of the stream itself, with its cause.
    if (!written && std::ferror(file.stream()) == 0) {
        throw Error({"FILE", "FORMAT"}, "can't write the image as JPEG: {}", trap.message.data());
    }
}

}  // namespace pinion
