#include "io/dicom/file.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "base/arithmetic.hpp"
#include "base/system_libraries.hpp"
#include "io/dicom/colour.hpp"
#include "io/gzip.hpp"

namespace pinion {
namespace {

using StoredPixels = DicomDocument::Pixels;

decltype(pinion_open_dicom)* load_dicom_module() {
    void* const module = load_module("pinion_dicom");
    void* const entry = module != nullptr ? find_symbol(module, "pinion_open_dicom") : nullptr;
    if (entry == nullptr) {
        throw Error({"LIBRARY", "DCMTK"},
                    "couldn't load DCMTK and OpenJPEG (Debian: pinion-dicom, or to build it, "
                    "libdcmtk-dev and libopenjp2-7-dev): {}",
                    library_failure());
    }
    return reinterpret_cast<decltype(pinion_open_dicom)*>(entry);
}

/// Gives the module's failures their codes.
template <class Call>
auto in_module(const Call& call) {
    try {
        return call();
    } catch (const Error&) {
        throw;
    } catch (const std::domain_error& error) {
        throw Error({"FILE", "FORMAT"}, "DICOM with {} is not supported", error.what());
    } catch (const std::length_error&) {
        throw Error({"LIMIT", "DEPTH"}, "DICOM sequences may nest {} deep", deepest_nesting);
    } catch (const std::runtime_error& error) {
        throw damaged_file("DICOM", error.what());
    }
}

/// `owner` is the file itself, or null if that outlives the bytes.
DicomBytes bytes_of(InputFile& file, const std::shared_ptr<InputFile>& owner) {
    file.allow_seeking();
    const auto read = [&file, owner](std::uint64_t offset, void* destination, std::size_t count) {
        file.seek(offset);
        return file.read_some(destination, count);
    };
    const auto inflate = [&file](std::uint64_t offset) {
        file.seek(offset);
        const InputFile::Stream rest = [&](void* bytes, std::size_t count) {
            return file.read_some(bytes, count);
        };
        const auto plain = std::make_shared<InputFile>(inflated(InputFile(rest)));
        return bytes_of(*plain, plain);
    };
    return {file.size(), read, inflate};
}

std::string text_in(const DicomItem& item, std::string_view keyword) {
    const DicomAttribute* const attribute = find_attribute(item, keyword);
    return attribute != nullptr ? attribute->text : "";
}

/// Nothing for empty text.
std::optional<double> needed_number(std::string_view keyword, const std::string& text) {
    const std::optional<double> number = finite_number(text);
    if (!number && !text.empty()) {
        throw damaged_file("DICOM",
                           fmt::format("its {} is {}, not a number", keyword, quote(text)));
    }
    return number;
}

Members members_in(const DicomItem& item) {
    Members members;
    for (const DicomAttribute& attribute : item) {
        Members items;
        for (const DicomItem& inner : attribute.items) {
            items.push_back({std::to_string(items.size()), members_in(inner)});
        }
        Texts values(1);
        for (const char c : attribute.text) {
            c == '\\' ? values.push_back("") : values.back().push_back(c);
        }
        if (!items.empty()) {
            members.push_back({attribute.keyword, std::move(items)});
        } else if (attribute.table.empty()) {
            members.push_back(
                {attribute.keyword, values.size() > 1 ? Item(values) : Item(values[0])});
        }
    }
    return members;
}

void check_colours(const std::string& colours, const DicomFrameLayout& layout, bool is_compressed) {
    const bool is_single = colours.starts_with("MONOCHROME") || colours == "PALETTE COLOR";
    const bool is_ybr = colours.starts_with("YBR_FULL") && layout.bits_allocated == 8;
    const bool is_transformed = is_compressed && (colours == "YBR_RCT" || colours == "YBR_ICT");
    if (!is_single && !is_ybr && !is_transformed && colours != "RGB") {
        throw Error({"FILE", "FORMAT"}, "DICOM colour {} in {} bits is not supported",
                    quote(colours), layout.bits_allocated);
    }
    if (layout.samples != (is_single ? 1 : 3) ||
        (layout.bits_allocated == 1 && !colours.starts_with("MONO"))) {
        throw damaged_file("DICOM", fmt::format("{} can't have {} samples of {} bits a pixel",
                                                colours, layout.samples, layout.bits_allocated));
    }
}

}  // namespace

const DicomAttribute* find_attribute(const DicomItem& item, std::string_view keyword) {
    const auto found = std::find_if(item.begin(), item.end(), [&](const DicomAttribute& one) {
        return one.keyword == keyword;
    });
    return found == item.end() ? nullptr : &*found;
}

DicomFile::DicomFile(InputFile& file) {
    static auto* const open = load_dicom_module();
    document_.reset(in_module([&] { return open(bytes_of(file, nullptr)); }));
}

bool DicomFile::is_image() const {
    return document_->pixels != StoredPixels::none || !document_->is_of_other_class;
}

std::string DicomFile::text(std::string_view keyword) const {
    return text_in(document_->attributes, keyword);
}

const DicomItem* DicomFile::group_in(std::string_view sequence, std::int64_t index,
                                     std::string_view group) const {
    const DicomAttribute* const groups = find_attribute(document_->attributes, sequence);
    if (groups == nullptr || index >= std::ssize(groups->items)) {
        return nullptr;
    }
    const DicomAttribute* const found = find_attribute(groups->items[index], group);
    return found == nullptr || found->items.empty() ? nullptr : found->items.data();
}

bool DicomFile::has_own_group(std::int64_t frame, std::string_view group) const {
    return group_in("PerFrameFunctionalGroupsSequence", frame, group) != nullptr;
}

std::string DicomFile::frame_text(std::int64_t frame, std::string_view group,
                                  std::string_view keyword) const {
    for (const DicomItem* item : {group_in("PerFrameFunctionalGroupsSequence", frame, group),
                                  group_in("SharedFunctionalGroupsSequence", 0, group)}) {
        if (item != nullptr && find_attribute(*item, keyword) != nullptr) {
            return text_in(*item, keyword);
        }
    }
    return text(keyword);
}

Members DicomFile::tags() const {
    return members_in(document_->attributes);
}

std::int64_t DicomFile::integer(std::string_view keyword, std::int64_t absent) const {
    const std::optional<double> number = needed_number(keyword, text(keyword));
    constexpr double most = 1U << 31U;
    return number ? static_cast<std::int64_t>(std::clamp(*number, -most, most)) : absent;
}

const DicomFrameLayout& DicomFile::layout() {
    if (layout_) {
        return *layout_;
    }
    if (document_->pixels == StoredPixels::none) {
        throw is_image() ? damaged_file("DICOM", "the file ends with no pixels")
                         : Error({"FILE", "FORMAT"}, "the DICOM file holds no image");
    }
    const DicomFrameLayout found{
        integer("Rows", 0), integer("Columns", 0), integer("SamplesPerPixel", 1),
        static_cast<int>(integer("BitsAllocated", 0) & 0xffff), integer("NumberOfFrames", 1)};
    const std::string claim =
        fmt::format("{} frames of {}x{}", found.frames, found.rows, found.columns);
    if (std::min({found.rows, found.columns, found.frames}) < 1 ||
        std::max(found.rows, found.columns) > 0xffff) {
        throw damaged_file("DICOM", "it claims " + claim);
    }
    const int bits = found.bits_allocated;
    const bool is_real = document_->pixels == StoredPixels::reals;
    if (bits != 32 && bits != 64 && (is_real || (bits != 1 && bits != 8 && bits != 16))) {
        throw Error({"FILE", "FORMAT"}, "DICOM with {} bits allocated to a sample is not supported",
                    bits);
    }
    const bool is_compressed = document_->pixels == StoredPixels::compressed;
    const std::string colours = text("PhotometricInterpretation");
    check_colours(colours.empty() ? "MONOCHROME2" : colours, found, is_compressed);
    if (is_compressed) {
        in_module([&] { document_->check_frame(0, found); });
    } else {
        const bool shares_chroma = colours == "YBR_FULL_422";
        const std::int64_t pixels = found.rows * found.columns;
        const std::int64_t samples =
            shares_chroma ? divide_up(pixels, 2) * 4 : pixels * found.samples;
        if (static_cast<std::int64_t>(document_->pixel_bytes) * 8 / (samples * bits) <
            found.frames) {
            throw damaged_file("DICOM", fmt::format("its {} bytes of pixels are too few for {}",
                                                    document_->pixel_bytes, claim));
        }
    }
    if (found.frames == 1) {
        mosaic_ = Mosaic::find(document_->siemens_header, found);
    }
    return layout_.emplace(found);
}

const std::optional<Mosaic>& DicomFile::mosaic() {
    layout();
    return mosaic_;
}

std::int64_t DicomFile::frame_count() {
    const std::optional<Mosaic>& tiles = mosaic();
    return tiles ? tiles->count : layout().frames;
}

DType DicomFile::stored_type() {
    const int bits = layout().bits_allocated;
    if (document_->pixels == StoredPixels::reals) {
        return bits == 32 ? DType::float32 : DType::float64;
    }
    return bits == 1 ? DType::boolean
                     : integer_type(bits / 8, integer("PixelRepresentation", 0) == 1);
}

SampleScale DicomFile::rescaling(std::int64_t frame) const {
    const auto number = [&](std::string_view keyword, double absent) {
        return needed_number(keyword,
                             frame_text(frame, "PixelValueTransformationSequence", keyword))
            .value_or(absent);
    };
    const double dose = number("DoseGridScaling", 1);
    return {dose * number("RescaleSlope", 1), dose * number("RescaleIntercept", 0)};
}

const DicomItem* DicomFile::modality_table() const {
    const DicomAttribute* const tables =
        find_attribute(document_->attributes, "ModalityLUTSequence");
    return tables == nullptr || tables->items.empty() ? nullptr : tables->items.data();
}

ArrayForm DicomFile::frame_form(std::int64_t frame) {
    DicomFrameLayout shape = layout();
    if (mosaic_) {
        shape.rows = mosaic_->rows;
        shape.columns = mosaic_->columns;
    }
    ArrayForm form = image_form(stored_type(), shape.rows, shape.columns, shape.samples);
    if (text("PhotometricInterpretation") == "PALETTE COLOR") {
        return image_form(DType::uint8, shape.rows, shape.columns, 3);
    }
    if (form.has_channels || form.type == DType::boolean) {
        return form;
    }
    if (modality_table() != nullptr) {
        form.type = DType::uint16;
    } else if (rescaling(frame).changes_values()) {
        form.type = inexact_type(form.type);
    }
    return form;
}

/// Uncompressed samples, as rows, columns and any channels.
Array DicomFile::read_stored(std::int64_t frame) {
    const DicomFrameLayout& shape = layout();
    const int bits = shape.bits_allocated;
    Array samples = allocate(image_form(stored_type(), shape.rows, shape.columns, shape.samples));
    const auto read = [&](std::uint64_t offset, void* destination, std::size_t count) {
        in_module([&] {
            document_->read_stored(offset, {static_cast<std::byte*>(destination), count}, bits);
        });
    };
    if (bits == 1) {
        // Single bits run on from frame to frame, lowest first.
        const std::size_t first = frame * samples.size();
        std::vector<std::uint8_t> bytes(divide_up(first % 8 + samples.size(), 8));
        read(first / 8, bytes.data(), bytes.size());
        auto* const truths = samples.writable_host_data<std::uint8_t>();
        for (std::size_t i = 0, bit = first % 8; i < samples.bytes(); ++i, ++bit) {
            truths[i] = bytes[bit / 8] >> bit % 8 & 1;
        }
        return samples;
    }
    if (text("PhotometricInterpretation") == "YBR_FULL_422") {
        std::vector<std::uint8_t> pairs(divide_up(shape.rows * shape.columns, 2) * 4);
        read(frame * pairs.size(), pairs.data(), pairs.size());
        spread_chroma(pairs.data(), samples);
        return samples;
    }
    read(frame * samples.bytes(), samples.writable_host_bytes(), samples.bytes());
    if (samples.has_channels() && integer("PlanarConfiguration", 0) == 1) {
        const Array planes = reshape(samples, {shape.samples, shape.rows, shape.columns});
        return dense_on_host(permute(planes, {1, 2, 0})).with_channels(true);
    }
    return samples;
}

/// Drops the bits around the stored ones, which may hold overlays or rubbish.
void DicomFile::keep_stored_bits(const Array& samples) const {
    const auto allocated = static_cast<std::int64_t>(8 * size_of(samples.type()));
    const std::int64_t bits = integer("BitsStored", allocated);
    const bool is_compressed = document_->pixels == StoredPixels::compressed;
    const std::int64_t end = is_compressed ? bits : integer("HighBit", bits - 1) + 1;
    if (bits < 1 || bits > end || end > allocated) {
        throw damaged_file("DICOM", fmt::format("{} bits that end at bit {} do not fit in {}", bits,
                                                end - 1, allocated));
    }
    if (bits == allocated) {
        return;
    }
    const bool has_sign = is_signed(samples.type());
    const int width = static_cast<int>(bits);
    with_unsigned(size_of(samples.type()), [&](auto word) {
        auto* const first = samples.writable_host_data<decltype(word)>();
        std::transform(first, first + samples.size(), first, [&](std::uint64_t cell) {
            const std::uint64_t value = cell >> (end - bits);
            return has_sign ? sign_extended(value, width) : value & low_bits(width);
        });
    });
}

Array DicomFile::read_frame(std::int64_t frame) {
    const std::optional<Mosaic>& tiles = mosaic();
    if (!tiles) {
        return read_picture(frame);
    }
    if (!mosaic_picture_) {
        mosaic_picture_ = read_picture(0);
    }
    return tiles->tile(*mosaic_picture_, frame);
}

Array DicomFile::read_picture(std::int64_t frame) {
    const DicomFrameLayout& shape = layout();
    const ArrayForm stored = image_form(stored_type(), shape.rows, shape.columns, shape.samples);
    decoded_bytes(stored.type, stored.shape);
    const std::string stated = text("PhotometricInterpretation");
    std::string colours = stated;
    const bool is_compressed = document_->pixels == StoredPixels::compressed;
    Array samples = is_compressed ? allocate(stored) : read_stored(frame);
    if (is_compressed) {
        colours = in_module([&] {
            document_->check_frame(frame, shape);
            return document_->decompress(frame, shape,
                                         {samples.writable_host_bytes(), samples.bytes()});
        });
    }
    if (stored.type == DType::boolean) {
        return samples;
    }
    if (is_exact(stored.type)) {
        keep_stored_bits(samples);
    }
    if (stored.has_channels) {
        if (colours.starts_with("YBR_FULL") && shape.bits_allocated == 8) {
            ybr_to_rgb(samples);
        }
        return samples;
    }
    if (stated == "PALETTE COLOR") {
        return through_palette(samples, document_->attributes);
    }
    const DicomItem* const table = modality_table();
    return table != nullptr ? through_modality_table(samples, *table)
                            : rescaling(frame).applied_to(samples);
}

}  // namespace pinion
