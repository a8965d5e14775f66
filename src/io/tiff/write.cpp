#include <algorithm>
#include <limits>

#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/bounds.hpp"
#include "base/system_files.hpp"
#include "io/raster.hpp"
#include "io/samples.hpp"
#include "io/tiff/handle.hpp"
#include "io/tiff/notes.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {
namespace {

constexpr std::int64_t longest_side = std::numeric_limits<std::uint32_t>::max();
constexpr std::int64_t most_channels = std::numeric_limits<std::uint16_t>::max();
constexpr std::int64_t most_pages = std::int64_t{1} << 20;
constexpr std::int64_t usual_strip_bytes = 1 << 18;

class TiffOutput final : public TiffHandle {
public:
    TiffOutput(AtomicFile& file, bool is_big) : file_(file) {
        // Without a buffer, a full disk fails the write itself, which gives the cause.
        std::setvbuf(file_.stream(), nullptr, _IONBF, 0);
        check(open(is_big ? "w8" : "w"));
    }
    ~TiffOutput() { close(); }

    template <class... Values>
    void set(ttag_t tag, Values... values) {
        check(TIFFSetField(get(), tag, values...) != 0);
    }

private:
    void seek() const {
        if (!seek_file(file_.stream(), position())) {
            throw error("seeking failed");
        }
    }

    // libtiff reads the directory of the page before, to link it to the next.
    void read(void* bytes, std::size_t count) override {
        seek();
        if (std::fread(bytes, 1, count, file_.stream()) != count) {
            throw error("reading it back failed");
        }
    }

    void write(const void* bytes, std::size_t count) override {
        seek();
        file_.write({static_cast<const char*>(bytes), count});
        size_ = std::max(size_, position() + count);
    }

    toff_t size() const override { return size_; }

    Error error(std::string_view cause) const override {
        return Error({"FILE", "FORMAT"}, "can't write the image as TIFF: {}", cause);
    }

    AtomicFile& file_;
    toff_t size_ = 0;
};

/// How an array is laid out as pages and strips.
struct Plan {
    explicit Plan(const ArrayForm& form)
        : type(form.type == DType::boolean ? DType::uint8 : form.type) {
        Shape extents = form.shape;
        if (form.has_channels && extents.size() > 1) {
            channels = extents.back();
            has_alpha = form.has_alpha;
            extents.erase(extents.size() - 1);
        }
        if (form.shape.contains(0)) {
            throw Error({"VALUE", "SHAPE"}, "can't write an empty array of {} as TIFF",
                        describe(form));
        }
        while (extents.size() > 2) {
            pages *= extents[0];
            extents.erase(0);
        }
        height = extents[0];
        width = extents.size() > 1 ? extents[1] : 1;
        if (std::max(height, width) > longest_side || channels > most_channels ||
            pages > most_pages) {
            throw Error({"LIMIT", "SIZE"},
                        "can't write an array of {} as TIFF: it may have {} pages, sides of {} and "
                        "{} channels",
                        describe(form), most_pages, longest_side, most_channels);
        }
        row_bytes = width * channels * static_cast<std::int64_t>(size_of(type));
        strip_rows = std::clamp<std::int64_t>(usual_strip_bytes / row_bytes, 1, height);
    }

    /// Whether the file may be too long for 32-bit offsets.
    bool needs_big_tiff(TiffCompression compression) const {
        // At their worst, PackBits doubles a row of one byte and LZW adds a half to noise.
        const std::int64_t growth = compression == TiffCompression::none ? 1 : 2;
        const std::int64_t strips = divide_up(height, strip_rows);
        const std::int64_t overhead = 512 + 8 * channels + 32 * strips;
        return pages * (height * row_bytes * growth + overhead) > longest_side;
    }

    int sample_format() const {
        if (is_exact(type)) {
            return is_signed(type) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
        }
        return is_complex(type) ? SAMPLEFORMAT_COMPLEXIEEEFP : SAMPLEFORMAT_IEEEFP;
    }

    DType type;
    std::int64_t pages = 1;
    std::int64_t height = 1;
    std::int64_t width = 1;
    std::int64_t channels = 1;
    bool has_alpha = false;
    std::int64_t row_bytes = 0;
    std::int64_t strip_rows = 0;
};

class TiffSink final : public SlabSink {
public:
    TiffSink(AtomicFile& file, const ArrayForm& form, TiffCompression compression,
             const std::string& description, Numbers spacing = {})
        : plan_(form),
          compression_(compression),
          spacing_(std::move(spacing)),
          output_(file, plan_.needs_big_tiff(compression)) {
        if (!description.empty()) {
            output_.set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
            output_.set(TIFFTAG_SOFTWARE, "Pinion");
        }
    }

    void write(const Array& slab) override {
        const Array samples = visible_samples(slab);
        std::string_view rest(samples.host_data<char>(), samples.bytes());
        while (!rest.empty()) {
            const std::int64_t rows = std::min(plan_.strip_rows, plan_.height - row_);
            const auto bytes = static_cast<std::size_t>(rows * plan_.row_bytes);
            const std::string_view part = rest.substr(0, bytes - strip_.size());
            strip_ += part;
            rest.remove_prefix(part.size());
            if (strip_.size() == bytes) {
                write_strip(rows);
            }
        }
    }

private:
    void start_page() {
        constexpr std::array schemes{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW,
                                     COMPRESSION_ADOBE_DEFLATE, COMPRESSION_ZSTD};
        output_.set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(plan_.height));
        output_.set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(plan_.width));
        output_.set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(plan_.strip_rows));
        output_.set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(plan_.channels));
        output_.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size_of(plan_.type)));
        output_.set(TIFFTAG_SAMPLEFORMAT, plan_.sample_format());
        output_.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        const auto scheme = schemes[static_cast<std::size_t>(compression_)];
        if (TIFFIsCODECConfigured(scheme) == 0) {
            throw Error({"FILE", "FORMAT"},
                        "can't write the image as TIFF: this libtiff lacks that compression");
        }
        output_.set(TIFFTAG_COMPRESSION, scheme);
        if (!spacing_.empty()) {
            output_.set(TIFFTAG_YRESOLUTION, 1 / spacing_[spacing_.size() - 2]);
            output_.set(TIFFTAG_XRESOLUTION, 1 / spacing_.back());
            output_.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        }
        // Differences compress better than samples, but fewer readers undo them for other types.
        if (compression_ >= TiffCompression::lzw && is_exact(plan_.type) &&
            size_of(plan_.type) <= 2) {
            output_.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
        }

        const bool is_colour = plan_.channels == (plan_.has_alpha ? 4 : 3);
        const int extra = static_cast<int>(plan_.channels) - (is_colour ? 3 : 1);
        output_.set(TIFFTAG_PHOTOMETRIC, is_colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        if (extra > 0) {
            std::vector<std::uint16_t> kinds(extra, EXTRASAMPLE_UNSPECIFIED);
            kinds.back() = plan_.has_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
            output_.set(TIFFTAG_EXTRASAMPLES, extra, kinds.data());
        }
    }

    void write_strip(std::int64_t rows) {
        if (row_ == 0) {
            start_page();
        }
        const auto index = static_cast<std::uint32_t>(row_ / plan_.strip_rows);
        output_.check(
            TIFFWriteEncodedStrip(output_.get(), index, strip_.data(), std::ssize(strip_)) >= 0);
        strip_.clear();
        row_ += rows;
        if (row_ == plan_.height) {
            output_.check(TIFFWriteDirectory(output_.get()) != 0);
            row_ = 0;
        }
    }

    Plan plan_;
    TiffCompression compression_;
    Numbers spacing_;
    TiffOutput output_;
    /// The start of a strip waits here for the next slab. libtiff may also change these bytes.
    std::string strip_;
    std::int64_t row_ = 0;
};

/// Writes each channel as a page of its own, so a slab must have whole planes.
class ChannelPageSink final : public SlabSink {
public:
    ChannelPageSink(AtomicFile& file, const ArrayForm& form, TiffCompression compression,
                    const std::string& description, Numbers spacing)
        : pages_(file, form_of_pages(form), compression, description, std::move(spacing)) {}

    void write(const Array& slab) override {
        const std::size_t last = slab.rank() - 1;
        pages_.write(swap_axes(swap_axes(slab, last, last - 1), last - 1, last - 2));
    }

private:
    static ArrayForm form_of_pages(const ArrayForm& form) {
        Shape shape = form.shape;
        std::rotate(shape.end() - 3, shape.end() - 1, shape.end());
        return {form.type, shape};
    }

    TiffSink pages_;
};

std::unique_ptr<SlabSink> tiff_sink(AtomicFile& file, const ArrayForm& form,
                                    const Calibration& calibration, TiffCompression compression,
                                    bool is_ome, bool interleaves) {
    if (!is_ome && !calibration.says_anything(form)) {
        return std::make_unique<TiffSink>(file, form, compression, shape_note(form));
    }
    const Hyperstack stack(form, calibration, interleaves);
    const std::string description = is_ome ? ome_description(stack) : imagej_description(stack);
    // The pages' own tags hold a pixel's size as a fraction of 32-bit numbers.
    const Numbers spacing = is_ome ? Numbers() : calibration.spacing;
    for (const double step : spacing) {
        check_between("spacing", step, 1e-9, 1e9);
    }
    if (form.has_channels && stack.samples == 1) {
        return std::make_unique<ChannelPageSink>(file, form, compression, description, spacing);
    }
    return std::make_unique<TiffSink>(file, form, compression, description, spacing);
}

}  // namespace

std::unique_ptr<SlabSink> create_tiff(AtomicFile& file, const ArrayForm& form,
                                      const Calibration& calibration, TiffCompression compression,
                                      bool is_ome) {
    // Slabs of rows have a part of every channel, and pages are written one after another.
    return tiff_sink(file, form, calibration, compression, is_ome, calibration.axes == "yxc");
}

void write_tiff(AtomicFile& file, const Array& image, const Calibration& calibration,
                TiffCompression compression, bool is_ome) {
    tiff_sink(file, ArrayForm::of(image), calibration, compression, is_ome, false)->write(image);
}

}  // namespace pinion
