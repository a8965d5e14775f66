#include "io/dicom/colour.hpp"

#include <algorithm>

#include "io/dicom/file.hpp"

namespace pinion {
namespace {

class DicomTable {
public:
    DicomTable(const DicomItem& item, const std::string& name, bool has_sign) {
        const DicomAttribute* const descriptor = find_attribute(item, name + "Descriptor");
        const DicomAttribute* const data = find_attribute(item, name + "Data");
        const Numbers numbers =
            descriptor != nullptr ? finite_numbers(descriptor->text, '\\') : Numbers();
        if (data == nullptr || numbers.size() != 3) {
            throw Error({"FILE", "FORMAT"}, "DICOM without a plain {}Data is not supported", name);
        }
        // A file without types does not tell whether these have signs.
        const auto word = [&](std::size_t i) {
            return static_cast<std::uint16_t>(
                static_cast<std::int32_t>(std::clamp(numbers[i], -1e9, 1e9)));
        };
        const std::size_t count = word(0) == 0 ? 1 << 16 : word(0);
        first_ = has_sign ? static_cast<std::int16_t>(word(1)) : word(1);
        const std::size_t bytes = word(2) <= 8 && data->table.size() < 2 * count ? 1 : 2;
        if (data->table.size() < count * bytes) {
            throw damaged_file("DICOM", fmt::format("its {}Data is too short", name));
        }
        for (std::size_t i = 0; i < count; ++i) {
            entries_.push_back(little_endian(&data->table[i * bytes], bytes));
        }
    }

    bool fits_bytes() const { return *std::max_element(entries_.begin(), entries_.end()) < 256; }

    /// Samples past either end get the entry there.
    std::uint16_t operator[](std::int64_t sample) const {
        return entries_[std::clamp<std::int64_t>(sample, first_,
                                                 first_ + std::ssize(entries_) - 1) -
                        first_];
    }

private:
    std::int64_t first_ = 0;
    std::vector<std::uint16_t> entries_;
};

std::vector<std::int64_t> widened_samples(const Array& samples) {
    std::vector<std::int64_t> wide(samples.size());
    convert_samples(samples.type(), samples.host_bytes(), DType::int64, wide.data(), wide.size());
    return wide;
}

}  // namespace

Array through_modality_table(const Array& samples, const DicomItem& item) {
    const DicomTable table(item, "LUT", is_signed(samples.type()));
    Array values(DType::uint16, samples.shape());
    auto* value = values.writable_host_data<std::uint16_t>();
    for (const std::int64_t sample : widened_samples(samples)) {
        *value++ = table[sample];
    }
    return values;
}

Array through_palette(const Array& samples, const DicomItem& attributes) {
    std::vector<DicomTable> tables;
    for (const std::string colour : {"Red", "Green", "Blue"}) {
        tables.emplace_back(attributes, colour + "PaletteColorLookupTable",
                            is_signed(samples.type()));
    }
    const int shift =
        std::all_of(tables.begin(), tables.end(), std::mem_fn(&DicomTable::fits_bytes)) ? 0 : 8;
    Array pixels = allocate(image_form(DType::uint8, samples.extent(0), samples.extent(1), 3));
    auto* value = pixels.writable_host_data<std::uint8_t>();
    for (const std::int64_t sample : widened_samples(samples)) {
        for (const DicomTable& table : tables) {
            *value++ = table[sample] >> shift;
        }
    }
    return pixels;
}

void spread_chroma(const std::uint8_t* pairs, const Array& pixels) {
    auto* pixel = pixels.writable_host_data<std::uint8_t>();
    for (std::int64_t i = 0; i < pixels.size() / 3; ++i, pixel += 3) {
        const std::uint8_t* const pair = pairs + i / 2 * 4;
        pixel[0] = pair[i % 2];
        pixel[1] = pair[2];
        pixel[2] = pair[3];
    }
}

void ybr_to_rgb(const Array& pixels) {
    const auto level = [](double value) {
        return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
    };
    auto* pixel = pixels.writable_host_data<std::uint8_t>();
    for (const std::uint8_t* const end = pixel + pixels.size(); pixel != end; pixel += 3) {
        const double luma = pixel[0];
        const double blue = pixel[1] - 128;
        const double red = pixel[2] - 128;
        pixel[0] = level(luma + 1.402 * red);
        pixel[1] = level(luma - 0.344136 * blue - 0.714136 * red);
        pixel[2] = level(luma + 1.772 * blue);
    }
}

}  // namespace pinion
