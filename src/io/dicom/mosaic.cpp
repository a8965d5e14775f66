#include "io/dicom/mosaic.hpp"

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "io/scan/fields.hpp"

namespace pinion {
namespace {

/// The header is a list of entries: each a name, and items that have their lengths before them.
Numbers siemens_numbers(const Fields& header, std::string_view name) {
    constexpr std::size_t name_size = 64;
    constexpr std::size_t item_count_at = 76;
    constexpr std::size_t entry_size = 84;
    constexpr std::size_t item_size = 16;
    const std::size_t end = header.bytes.size();
    for (std::size_t at = 16; at + entry_size <= end;) {
        const bool is_wanted = header.text(at, name_size) == name;
        auto items = header.at<std::uint32_t>(at + item_count_at);
        Numbers numbers;
        for (at += entry_size; items > 0 && at + item_size <= end; --items) {
            const auto length = header.at<std::uint32_t>(at + 4);
            at += item_size;
            if (const auto number =
                    is_wanted ? finite_number(header.text(at, length)) : std::nullopt) {
                numbers.push_back(*number);
            }
            at += divide_up(length, 4) * 4;
        }
        if (is_wanted) {
            return numbers;
        }
    }
    return {};
}

}  // namespace

std::optional<Mosaic> Mosaic::find(const std::string& header, const DicomFrameLayout& picture) {
    const Fields fields{header.starts_with("SV10") ? header : "", false};
    const Numbers count = siemens_numbers(fields, "NumberOfImagesInMosaic");
    if (count.empty() || count[0] < 2 || count[0] > 0xffff) {
        return std::nullopt;
    }
    const auto across = static_cast<std::int64_t>(std::ceil(std::sqrt(count[0])));
    if (picture.rows % across != 0 || picture.columns % across != 0) {
        return std::nullopt;
    }
    return Mosaic{static_cast<std::int64_t>(count[0]), across, picture.rows / across,
                  picture.columns / across, siemens_numbers(fields, "SliceNormalVector")};
}

Array Mosaic::tile(const Array& picture, std::int64_t index) const {
    const Array band = narrow(picture, 0, index / across * rows, rows);
    return dense_on_host(narrow(band, 1, index % across * columns, columns))
        .with_channels_of(picture);
}

}  // namespace pinion
