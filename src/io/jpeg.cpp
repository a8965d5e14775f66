#include "io/jpeg.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

// These need <cstdio> before them, and the codes of messages depend on jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>
#include <libexif/exif-data.h>

#include "base/scope_exit.hpp"
#include "io/orientation.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/slabs.hpp"

namespace pinion {
namespace {

using namespace std::string_view_literals;

// Each scan of a progressive file may take a few bytes and still cost a pass over the picture.
constexpr int most_scans = 500;
constexpr int exif_marker = JPEG_APP0 + 1;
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

Orientation orientation_in(const jpeg_marker_struct& marker) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
    if (!exif) {
        throw std::bad_alloc();
    }
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif.get(), marker.data, marker.data_length);
    const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) {
        return {};
    }
    return Orientation::from_code(
        exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
}

class JpegReader {
public:
    explicit JpegReader(InputFile& file) : file_(file), bytes_(file.rest()) { codec_.err = &trap_; }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&codec_); }

    Array read() {
        run([this] { read_header(); });
        if (codec_.out_color_space == JCS_UNKNOWN) {
            throw Error({"FILE", "FORMAT"}, "a JPEG of {} components is not supported",
                        codec_.num_components);
        }
        const ArrayForm form = image_form(DType::uint8, codec_.image_height, codec_.image_width,
                                          codec_.num_components == 1 ? 1 : 3);
        decoded_bytes(form.type, form.shape);
        const Orientation orientation = find_orientation();
        const Array image = allocate(form);
        auto* const pixels = image.writable_host_data<JSAMPLE>();
        std::vector<JSAMPLE> inks(codec_.out_color_space == JCS_CMYK ? 4 * codec_.image_width : 0);
        run([&] { read_pixels(pixels, image.strides()[0], inks); });
        return orientation.applied_to(image, 0);
    }

private:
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
        jpeg_read_header(&codec_, TRUE);
    }

    // XMP shares EXIF's marker.
    Orientation find_orientation() const {
        for (const auto* marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
            if (data.starts_with("Exif\0"sv)) {
                return orientation_in(*marker);
            }
        }
        return {};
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

    InputFile& file_;
    std::string bytes_;
    Trap trap_;
    jpeg_progress_mgr progress_{};
    jpeg_decompress_struct codec_{};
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

Array read_jpeg(InputFile& file) {
    return JpegReader(file).read();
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
