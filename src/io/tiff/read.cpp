#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "io/orientation.hpp"
#include "io/pages.hpp"
#include "io/slabs.hpp"
#include "io/tiff/axes.hpp"
#include "io/tiff/handle.hpp"
#include "io/tiff/page.hpp"
#include "io/tiff/tiff.hpp"

namespace pinion {
namespace {

using namespace std::string_view_literals;

/// The current directory's description if ImageJ wrote it, and otherwise nothing.
std::string imagej_description(TIFF* tiff) {
    const char* text = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    return std::string_view(text).starts_with("ImageJ=") ? text : "";
}

/// The current directory's description if Pinion wrote it, and otherwise nothing.
std::string own_description(TIFF* tiff) {
    const char* software = "";
    const char* text = "";
    TIFFGetField(tiff, TIFFTAG_SOFTWARE, &software);
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    return std::string_view(software) == tiff_software ? text : "";
}

class TiffInput final : public TiffHandle {
public:
    explicit TiffInput(InputFile& file) : file_(file) {
        file_.allow_seeking();
        // No mapping; and a long uncompressed strip counts as many short ones.
        check(open("rmC"));
        imagej_notes_ = imagej_description(get());
    }

    /// Only the first directory has them, but they hold for all.
    std::string_view imagej_notes() const { return imagej_notes_; }

    TiffPage current_page() const { return {get(), !imagej_notes_.empty()}; }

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
    std::string imagej_notes_;
    std::size_t shift_ = 0;
};

/// The positions from `first` up to `end`.
struct Span {
    std::int64_t first;
    std::int64_t end;

    std::int64_t size() const { return end - first; }

    /// The part that lies in the `length` positions from `start`.
    Span within(std::int64_t start, std::int64_t length) const {
        return {std::max(first, start), std::min(end, start + length)};
    }
};

/// Decodes the current directory. A chunk is a tile, or a strip, which is a tile of full width.
class PageReader {
public:
    explicit PageReader(TiffInput& input) : input_(input), page_(input.current_page()) {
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
    void read(Span rows, Span columns, std::byte* pixels) {
        const bool is_in_place = page_.unpacked_pixel_bytes() == page_.pixel_bytes();
        std::unique_ptr<std::byte[]> staged;
        if (!is_in_place) {
            const std::size_t most = std::min(chunk_height_, rows.size()) * columns.size();
            staged =
                std::make_unique_for_overwrite<std::byte[]>(most * page_.unpacked_pixel_bytes());
        }
        for (std::int64_t top = rows.first - rows.first % chunk_height_; top < rows.end;
             top += chunk_height_) {
            const Span band = rows.within(top, chunk_height_);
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
    void unpack_band(Span rows, Span columns, std::size_t plane, std::byte* unpacked) {
        const std::int64_t top = rows.first - rows.first % chunk_height_;
        for (std::int64_t left = columns.first - columns.first % chunk_width_; left < columns.end;
             left += chunk_width_) {
            const std::uint8_t* const chunk = decode(top, left, plane);
            const Span part = columns.within(left, chunk_width_);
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

    TiffInput& input_;
    TiffPage page_;
    std::int64_t chunk_height_ = 0;
    std::int64_t chunk_width_ = 0;
    std::size_t row_bytes_ = 0;
    std::unique_ptr<std::uint8_t, void (*)(void*)> chunk_{nullptr, std::free};
    std::optional<std::uint32_t> decoded_;
};

/// The offsets of the directories that are pages. In a file of previews alone, they are the pages.
std::vector<toff_t> find_pages(TiffInput& input) {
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

/// Past 4 GiB, ImageJ writes one directory, and lays the other pages' pixels after the first's.
std::int64_t count_imagej_pages(const TiffInput& input) {
    TIFF* const tiff = input.get();
    std::uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    const std::string_view description = input.imagej_notes();
    constexpr std::string_view key = "\nimages=";
    const std::size_t place = description.find(key);
    std::int32_t count = 1;
    if (place != std::string_view::npos && compression == COMPRESSION_NONE &&
        TIFFIsTiled(tiff) == 0) {
        std::from_chars(description.begin() + place + key.size(), description.end(), count);
    }
    return std::max(count, 1);
}

class TiffSource final : public SlabSource {
public:
    TiffSource(InputFile& file, std::optional<std::int64_t> only)
        : input_(file), note_(own_description(input_.get())), directories_(find_pages(input_)) {
        std::int64_t count = std::ssize(directories_);
        if (count == 1) {
            select(0);
            count = add_imagej_pages();
        }
        if (only) {
            first_page_ = resolve_page(*only, count);
        }
        is_stack_ = count > 1 && !only;

        select(first_page_);
        first_ = input_.current_page();
        const auto [height, width] = first_->orientation.swaps_axes
                                         ? std::pair(first_->width, first_->height)
                                         : std::pair(first_->height, first_->width);
        form_ = first_->form(height, width);
        if (is_stack_) {
            check_pages_agree();
            form_ = stack_form(form_, count);
        }
        if (!only) {
            const ArrayForm noted = noted_form(form_, note_);
            is_stack_ = noted.shape.size() == (noted.has_channels ? 4 : 3);
            form_ = noted;
        }
    }

    const ArrayForm& form() const override { return form_; }

    Array read(std::int64_t first, std::int64_t count) override {
        if (count == 0) {
            return allocate(form_.slab(0));
        }
        const Array stored = is_stack_ ? read_pages(first, count) : read_rows(first, count);
        const Array turned = first_->orientation.applied_to(stored, is_stack_ ? 1 : 0);
        Layout layout = Layout::row_major(form_.slab(count).shape);
        layout.offset = turned.offset();
        return turned.view(layout, form_.has_channels);
    }

private:
    /// Gives how many pages there are in all.
    std::int64_t add_imagej_pages() {
        const std::int64_t count = count_imagej_pages(input_);
        if (count == 1) {
            return 1;
        }
        const TiffPage page = input_.current_page();
        page_step_ = TIFFVStripSize64(input_.get(), page.height) * page.planes();
        if (page_step_ == 0 || page_step_ > input_.size() / count) {
            throw input_.error(fmt::format("it is too short for its {} pages", count));
        }
        return count;
    }

    /// Makes a page's directory the current one.
    void select(std::int64_t page) {
        reader_.reset();
        input_.shift_by(0);
        input_.forget_complaint();
        const toff_t directory = directories_[page_step_ == 0 ? page : 0];
        input_.check(directory == TIFFCurrentDirOffset(input_.get()) ||
                     TIFFSetSubDirectory(input_.get(), directory) != 0);
        input_.shift_by(page * page_step_);
    }

    void check_pages_agree() {
        const ArrayForm expected = first_->form(first_->height, first_->width);
        for (std::int64_t index = 1; index < std::ssize(directories_); ++index) {
            select(index);
            const TiffPage page = input_.current_page();
            check_page_form(page.form(page.height, page.width), expected, index);
            if (page.orientation != first_->orientation) {
                throw Error(
                    {"FILE", "UNEQUAL"},
                    "page {} is not turned as page 0 is: read one at a time with page=", index);
            }
        }
    }

    Array read_pages(std::int64_t first, std::int64_t count) {
        Array pages = allocate(stack_form(first_->form(first_->height, first_->width), count));
        for (std::int64_t i = 0; i < count; ++i) {
            select(first + i);
            PageReader(input_).read({0, first_->height}, {0, first_->width},
                                    pages.writable_host_bytes() + i * (pages.bytes() / count));
        }
        return pages;
    }

    /// The stored pixels that become those rows.
    Array read_rows(std::int64_t first, std::int64_t count) {
        const Orientation orientation = first_->orientation;
        const std::int64_t start = orientation.flips_rows ? form_.shape[0] - first - count : first;
        Span rows{start, start + count};
        Span columns{0, orientation.swaps_axes ? first_->height : first_->width};
        if (orientation.swaps_axes) {
            std::swap(rows, columns);
        }
        if (!reader_) {
            reader_.emplace(input_);
        }
        Array pixels = allocate(first_->form(rows.size(), columns.size()));
        reader_->read(rows, columns, pixels.writable_host_bytes());
        return pixels;
    }

    TiffInput input_;
    std::string note_;
    std::vector<toff_t> directories_;
    /// The distance between pages that share one directory, or 0.
    std::size_t page_step_ = 0;
    std::int64_t first_page_ = 0;
    bool is_stack_ = false;
    std::optional<TiffPage> first_;
    std::optional<PageReader> reader_;
    ArrayForm form_{};
};

}  // namespace

bool is_tiff(std::string_view head) {
    const std::string_view start = head.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::unique_ptr<SlabSource> open_tiff(InputFile& file, std::optional<std::int64_t> page) {
    return std::make_unique<TiffSource>(file, page);
}

}  // namespace pinion
