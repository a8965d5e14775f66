#include "io/tiff/file.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "array/core/placement.hpp"
#include "io/tiff/handle.hpp"
#include "io/tiff/notes.hpp"

namespace pinion {
namespace {

std::string text_tag(TIFF* tiff, ttag_t tag) {
    const char* text = "";
    TIFFGetField(tiff, tag, &text);
    return text;
}

/// The offsets of the directories that are pages. In a file of previews alone, they are the pages.
std::vector<toff_t> find_pages(TiffHandle& input) {
    TIFF* const tiff = input.get();
    std::vector<toff_t> directories;
    std::vector<toff_t> previews;
    bool has_inner_images = false;
    for (;;) {
        std::uint32_t kind = 0;
        TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            directories.push_back(TIFFCurrentDirOffset(tiff));
        } else {
            std::uint16_t count = 0;
            const toff_t* offsets = nullptr;
            has_inner_images |= TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) != 0;
            previews.push_back(TIFFCurrentDirOffset(tiff));
        }
        if (TIFFLastDirectory(tiff) != 0) {
            break;
        }
        input.forget_complaint();
        input.check(TIFFReadDirectory(tiff) != 0);
    }
    if (directories.empty() && has_inner_images) {
        throw Error({"FILE", "FORMAT"},
                    "its pages are only previews, as in a camera's raw file: convert it first");
    }
    return directories.empty() ? previews : directories;
}

}  // namespace

class TiffFile::Input final : public TiffHandle {
public:
    explicit Input(InputFile& file) : file_(file) {
        file_.allow_seeking();
        // No mapping; and a long uncompressed strip counts as many short ones.
        check(open("rmC"));
    }

    /// From now on, libtiff gets the bytes that lie this far past those it asks for.
    void shift_by(std::size_t bytes) { shift_ = bytes; }

    toff_t size() const override { return file_.size(); }

    Error error(std::string_view cause) const override {
        // libtiff starts some messages with the file's name, which is empty here.
        cause.remove_prefix(cause.starts_with(": ") ? 2 : 0);
        return Error({"FILE", "DAMAGED"}, "damaged TIFF: {}", cause);
    }

private:
    void read(void* bytes, std::size_t count) override {
        file_.seek(position() + shift_);
        file_.read(bytes, count);
    }

    void write(const void* /*bytes*/, std::size_t /*count*/) override {
        throw std::logic_error("libtiff wrote to a file that is open for reading");
    }

    InputFile& file_;
    std::size_t shift_ = 0;
};

/// Decodes the current directory. A chunk is a tile, or a strip, which is a tile of full width.
class TiffFile::PageReader {
public:
    PageReader(Input& input, const TiffPage& page) : input_(input), page_(page) {
        TIFF* const tiff = input.get();
        std::uint32_t height = 0;
        auto width = static_cast<std::uint32_t>(page_.width);
        if (is_tiled()) {
            TIFFGetField(tiff, TIFFTAG_TILELENGTH, &height);
            TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
        } else {
            TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &height);
        }
        chunk_height_ = is_tiled() ? height : std::min<std::int64_t>(height, page_.height);
        chunk_width_ = width;
        input.check(chunk_height_ > 0 && chunk_width_ > 0);

        // A tile may be far larger than its page, so it too is held to the limit.
        const auto pixel_bytes = static_cast<std::int64_t>(page_.unpacked_pixel_bytes());
        decoded_bytes(DType::uint8, {chunk_height_, chunk_width_, pixel_bytes});
        row_bytes_ = is_tiled() ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
        input.check(row_bytes_ > 0);
    }

    /// Fills dense memory with those pixels.
    void read(Extent rows, Extent columns, std::byte* pixels) {
        const bool is_in_place = page_.unpacked_pixel_bytes() == page_.pixel_bytes();
        std::unique_ptr<std::byte[]> staged;
        if (!is_in_place) {
            const std::size_t most = std::min(chunk_height_, rows.size()) * columns.size();
            staged =
                std::make_unique_for_overwrite<std::byte[]>(most * page_.unpacked_pixel_bytes());
        }
        for (std::int64_t top = rows.first - rows.first % chunk_height_; top < rows.end;
             top += chunk_height_) {
            const Extent band = rows.within(top, chunk_height_);
            const std::size_t count = band.size() * columns.size();
            std::byte* const unpacked = is_in_place ? pixels : staged.get();
            for (std::size_t plane = 0; plane < page_.planes(); ++plane) {
                unpack_band(band, columns, plane, unpacked);
            }
            page_.interpret(unpacked, pixels, count);
            pixels += count * page_.pixel_bytes();
        }
    }

private:
    bool is_tiled() const { return TIFFIsTiled(input_.get()) != 0; }

    /// The rows lie in one row of chunks.
    void unpack_band(Extent rows, Extent columns, std::size_t plane, std::byte* unpacked) {
        const std::int64_t top = rows.first - rows.first % chunk_height_;
        for (std::int64_t left = columns.first - columns.first % chunk_width_; left < columns.end;
             left += chunk_width_) {
            const std::uint8_t* const chunk = decode(top, left, plane);
            const Extent part = columns.within(left, chunk_width_);
            for (std::int64_t row = rows.first; row < rows.end; ++row) {
                const std::size_t place =
                    (row - rows.first) * columns.size() + part.first - columns.first;
                page_.unpack(chunk + (row - top) * row_bytes_, part.first - left, part.size(),
                             plane, unpacked + place * page_.unpacked_pixel_bytes());
            }
        }
    }

    /// The last chunk is kept, because the next slab often starts in it.
    const std::uint8_t* decode(std::int64_t top, std::int64_t left, std::size_t plane) {
        TIFF* const tiff = input_.get();
        const std::uint32_t index = is_tiled() ? TIFFComputeTile(tiff, left, top, 0, plane)
                                               : TIFFComputeStrip(tiff, top, plane);
        if (index == decoded_) {
            return chunk_.get();
        }
        if (!chunk_) {
            // Unlike a vector's, these zeros cost nothing if the header's size is a lie.
            chunk_.reset(static_cast<std::uint8_t*>(std::calloc(chunk_height_, row_bytes_)));
            if (!chunk_) {
                throw std::bad_alloc();
            }
        }
        const std::int64_t rows =
            is_tiled() ? chunk_height_ : std::min(chunk_height_, page_.height - top);
        const auto bytes = static_cast<tmsize_t>(rows * row_bytes_);
        const auto read_chunk = is_tiled() ? TIFFReadEncodedTile : TIFFReadEncodedStrip;

        decoded_.reset();
        input_.forget_complaint();
        // libtiff would take the header for the pixels of a chunk that has no offset.
        if (TIFFGetStrileOffset(tiff, index) == 0) {
            throw input_.error("a strip or tile is missing");
        }
        const tmsize_t done = read_chunk(tiff, index, chunk_.get(), bytes);
        input_.check(done == bytes && !input_.has_complaint());
        decoded_ = index;
        return chunk_.get();
    }

    Input& input_;
    const TiffPage& page_;
    std::int64_t chunk_height_ = 0;
    std::int64_t chunk_width_ = 0;
    std::size_t row_bytes_ = 0;
    std::unique_ptr<std::uint8_t, void (*)(void*)> chunk_{nullptr, std::free};
    std::optional<std::uint32_t> decoded_;
};

TiffFile::TiffFile(InputFile& file)
    : input_(std::make_unique<Input>(file)),
      description_(text_tag(input_->get(), TIFFTAG_IMAGEDESCRIPTION)),
      directories_(find_pages(*input_)),
      page_count_(std::ssize(directories_)) {}

TiffFile::~TiffFile() = default;

void TiffFile::expect_pages(std::int64_t count) {
    if (page_count_ > 1 || count <= 1) {
        return;
    }
    const TiffPage& page = select(0);
    TIFF* const tiff = input_->get();
    std::uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (compression != COMPRESSION_NONE || TIFFIsTiled(tiff) != 0) {
        return;
    }
    page_step_ = TIFFVStripSize64(tiff, page.height) * page.planes();
    const toff_t start = std::min(TIFFGetStrileOffset(tiff, 0), input_->size());
    if (page_step_ == 0 || page_step_ > (input_->size() - start) / count) {
        throw input_->error(fmt::format("it is too short for its {} pages", count));
    }
    page_count_ = count;
}

ArrayForm TiffFile::page_form(std::int64_t page) {
    return select(page_step_ == 0 ? page : 0).upright_form();
}

bool TiffFile::is_colour(std::int64_t page) {
    return select(page).is_colour();
}

Calibration TiffFile::resolution(std::int64_t page) {
    const bool swaps_axes = select(page).orientation.swaps_axes;
    TIFF* const tiff = input_->get();
    Calibration calibration;
    for (const ttag_t tag : {TIFFTAG_YRESOLUTION, TIFFTAG_XRESOLUTION}) {
        float density = 0;
        TIFFGetField(tiff, tag, &density);
        if (!std::isnormal(density) || density < 0) {
            return {};
        }
        calibration.spacing.push_back(plainest_near(1.0 / density, float32_tolerance));
    }
    if (swaps_axes) {
        std::swap(calibration.spacing[0], calibration.spacing[1]);
    }
    std::uint16_t unit = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    calibration.unit = unit == RESUNIT_CENTIMETER ? "cm" : unit == RESUNIT_INCH ? "inch" : "";
    return calibration;
}

Members TiffFile::text_tags(std::int64_t page) {
    select(page);
    Members tags;
    for (const ttag_t tag : {TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,
                             TIFFTAG_MODEL, TIFFTAG_PAGENAME, TIFFTAG_SOFTWARE, TIFFTAG_DATETIME,
                             TIFFTAG_ARTIST, TIFFTAG_HOSTCOMPUTER, TIFFTAG_COPYRIGHT}) {
        if (std::string text = text_tag(input_->get(), tag); !text.empty()) {
            tags.push_back({TIFFFieldName(TIFFFieldWithTag(input_->get(), tag)), std::move(text)});
        }
    }
    return tags;
}

void TiffFile::read(std::int64_t page, Extent rows, Extent columns, std::byte* pixels) {
    const Shape upright = select(page).upright_form().shape;
    const Orientation orientation = select(page).orientation;
    if (!reader_) {
        reader_ = std::make_unique<PageReader>(*input_, *page_);
    }
    if (orientation == Orientation()) {
        reader_->read(rows, columns, pixels);
        return;
    }
    if (orientation.flips_rows) {
        rows = {upright[0] - rows.end, upright[0] - rows.first};
    }
    if (orientation.flips_columns) {
        columns = {upright[1] - columns.end, upright[1] - columns.first};
    }
    if (orientation.swaps_axes) {
        std::swap(rows, columns);
    }
    const Array stored = allocate(page_->form(rows.size(), columns.size()));
    reader_->read(rows, columns, stored.writable_host_bytes());
    copy_to_memory(orientation.applied_to(stored, 0), pixels);
}

const TiffPage& TiffFile::select(std::int64_t page) {
    if (page == selected_) {
        return *page_;
    }
    selected_.reset();
    reader_.reset();
    input_->shift_by(0);
    input_->forget_complaint();
    const toff_t directory = directories_[page_step_ == 0 ? page : 0];
    input_->check(directory == TIFFCurrentDirOffset(input_->get()) ||
                  TIFFSetSubDirectory(input_->get(), directory) != 0);
    input_->shift_by(page * page_step_);
    page_.emplace(input_->get(), is_from_imagej(description_));
    selected_ = page;
    return *page_;
}

}  // namespace pinion
