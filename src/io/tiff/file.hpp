#pragma once

#include <memory>

#include "io/input_file.hpp"
#include "io/scan/image_source.hpp"
#include "io/tiff/page.hpp"

namespace pinion {

/// The pages of one TIFF file, with no meaning given to their order. Previews and masks are not
/// pages. It reads from `file`, which must outlive it.
class TiffFile {
public:
    explicit TiffFile(InputFile& file);
    ~TiffFile();

    /// That of the first directory, which speaks for all.
    const std::string& description() const { return description_; }

    std::int64_t page_count() const { return page_count_; }

    /// A file of one directory may have the pixels of more pages after those of the first. ImageJ
    /// writes that past 4 GiB. Any other file is left as it is.
    void expect_pages(std::int64_t count);

    /// Once the page is turned upright.
    ArrayForm page_form(std::int64_t page);

    bool is_colour(std::int64_t page);

    /// The page's pixel size, in any unit that its own tags name.
    Calibration resolution(std::int64_t page);

    /// The page's tags that are text.
    Members text_tags(std::int64_t page);

    /// Fills dense memory with a part of the upright page.
    void read(std::int64_t page, Extent rows, Extent columns, std::byte* pixels);

private:
    class Input;
    class PageReader;

    /// Makes a page's directory the current one.
    const TiffPage& select(std::int64_t page);

    std::unique_ptr<Input> input_;
    std::string description_;
    std::vector<toff_t> directories_;
    std::int64_t page_count_;
    /// The distance between pages that share one directory, or 0.
    std::size_t page_step_ = 0;
    std::optional<std::int64_t> selected_;
    std::optional<TiffPage> page_;
    std::unique_ptr<PageReader> reader_;
};

}  // namespace pinion
