#include "io/dicom/header.hpp"

#include <algorithm>
#include <array>

#include "io/dicom/dicom.hpp"
#include "io/samples.hpp"

namespace pinion {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t preamble_size = 128;
constexpr std::string_view magic = "DICM";
constexpr std::uint32_t undefined_length = 0xffffffff;
constexpr std::size_t longest_value = 256;
constexpr int deepest_sequence = 64;

constexpr std::uint32_t meta_group = 0x0002;
constexpr std::uint32_t structure_group = 0xfffe;

/// The group, and then the element.
enum class Tag : std::uint32_t {
    transfer_syntax = 0x0002'0010,
    series = 0x0020'000e,
    instance = 0x0020'0013,
    position = 0x0020'0032,
    orientation = 0x0020'0037,
    samples = 0x0028'0002,
    photometric = 0x0028'0004,
    planar = 0x0028'0006,
    frames = 0x0028'0008,
    rows = 0x0028'0010,
    columns = 0x0028'0011,
    bits_allocated = 0x0028'0100,
    bits_stored = 0x0028'0101,
    high_bit = 0x0028'0102,
    representation = 0x0028'0103,
    intercept = 0x0028'1052,
    slope = 0x0028'1053,
    value_transformation = 0x0028'9145,
    shared_groups = 0x5200'9229,
    per_frame_groups = 0x5200'9230,
    float_pixels = 0x7fe0'0008,
    double_pixels = 0x7fe0'0009,
    pixels = 0x7fe0'0010,
    item = 0xfffe'e000,
    sequence_end = 0xfffe'e0dd,
};

struct Element {
    Tag tag{};
    std::uint32_t length = 0;
    /// The contents of an element whose writer did not know its type have no types either.
    bool is_unknown = false;

    std::uint32_t group() const { return static_cast<std::uint32_t>(tag) >> 16; }
};

bool has_preamble(std::string_view head) {
    return head.size() > preamble_size && head.substr(preamble_size).starts_with(magic);
}

/// Whether the two bytes may name a type, which DICOM calls a value representation.
bool is_type_name(std::string_view bytes) {
    return std::all_of(bytes.begin(), bytes.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool has_long_length(std::string_view type) {
    constexpr std::array types{"OB"sv, "OD"sv, "OF"sv, "OL"sv, "OV"sv, "OW"sv, "SQ"sv,
                               "SV"sv, "UC"sv, "UN"sv, "UR"sv, "UT"sv, "UV"sv};
    return std::find(types.begin(), types.end(), type) != types.end();
}

void check_transfer_syntax(std::string_view syntax) {
    if (syntax == "1.2.840.10008.1.2" || syntax == "1.2.840.10008.1.2.1") {
        return;
    }
    // The first prefix that fits gives the name.
    constexpr std::array<std::array<std::string_view, 2>, 12> names{{
        {"1.2.840.10008.1.2.1.99", "deflate compression"},
        {"1.2.840.10008.1.2.2", "big-endian numbers"},
        {"1.2.840.10008.1.2.4.10", "video compression"},
        {"1.2.840.10008.1.2.4.11", "JPEG XL compression"},
        {"1.2.840.10008.1.2.4.20", "JPEG 2000 compression"},
        {"1.2.840.10008.1.2.4.57", "lossless JPEG compression"},
        {"1.2.840.10008.1.2.4.70", "lossless JPEG compression"},
        {"1.2.840.10008.1.2.4.8", "JPEG-LS compression"},
        {"1.2.840.10008.1.2.4.9", "JPEG 2000 compression"},
        {"1.2.840.10008.1.2.4.", "JPEG compression"},
        {"1.2.840.10008.1.2.5", "RLE compression"},
        {"", "an unknown encoding"},
    }};
    const auto& [prefix, name] = *std::find_if(
        names.begin(), names.end(), [&](const auto& row) { return syntax.starts_with(row[0]); });
    throw Error({"FILE", "FORMAT"},
                "DICOM with {} (transfer syntax {}) is not supported: convert it to uncompressed "
                "little-endian, as \"gdcmconv --raw\" does",
                name, quote(syntax));
}

class Parser {
public:
    explicit Parser(InputFile& file) : file_(file) {}

    DicomHeader parse() {
        file_.seek(has_preamble(file_.head()) ? preamble_size + magic.size() : 0);
        for (;;) {
            if (file_.is_at_end()) {
                throw Error({"FILE", "DAMAGED"},
                            "the DICOM file ends with no pixels: it is cut short, or not an image");
            }
            const Element element = next(has_types_);
            if (element.tag == Tag::pixels || element.tag == Tag::float_pixels ||
                element.tag == Tag::double_pixels) {
                return finish(element);
            }
            if (!enter(element) && !note(element)) {
                skip(element, has_types_, 0);
            }
        }
    }

private:
    /// Reads up to an element's value.
    Element next(std::optional<bool> has_types) {
        std::array<std::uint8_t, 8> bytes{};
        file_.read(bytes.data(), bytes.size());
        Element element{
            static_cast<Tag>(little_endian(&bytes[0], 2) << 16 | little_endian(&bytes[2], 2))};
        const std::string_view type(reinterpret_cast<const char*>(&bytes[4]), 2);
        // Old files name no transfer syntax and some name the wrong one, so the first element
        // after the meta group decides.
        if (!has_types) {
            has_types = is_type_name(type);
            has_types_ = element.group() == meta_group ? std::nullopt : has_types;
        }
        if (!*has_types || element.group() == structure_group) {
            element.length = little_endian(&bytes[4], 4);
        } else if (has_long_length(type)) {
            element.is_unknown = type == "UN";
            file_.read(bytes.data(), 4);
            element.length = little_endian(bytes.data(), 4);
        } else if (is_type_name(type)) {
            element.length = little_endian(&bytes[6], 2);
        } else {
            throw damaged_file("DICOM", fmt::format("{} has no type", name_of(element)));
        }
        return element;
    }

    void skip(const Element& element, std::optional<bool> has_types, int depth) {
        if (element.length != undefined_length) {
            file_.seek(file_.position() + element.length);
            return;
        }
        if (depth == deepest_sequence) {
            throw Error({"LIMIT", "DEPTH"}, "DICOM sequences may be nested {} deep",
                        deepest_sequence);
        }
        if (element.is_unknown) {
            has_types = false;
        }
        for (Element inner = next(has_types); inner.tag != Tag::sequence_end;
             inner = next(has_types)) {
            // The elements of an item of undefined length simply follow it.
            if (inner.tag != Tag::item || inner.length != undefined_length) {
                skip(inner, has_types, depth + 1);
            }
        }
    }

    /// Whether to go on into the element, as if its contents were at the top level. Enhanced files
    /// keep their slopes in these sequences; any others, such as an icon's, are not the image's.
    bool enter(const Element& element) {
        if (element.is_unknown) {
            return false;
        }
        if (element.tag == Tag::value_transformation && !has_transformations_) {
            has_transformations_ = true;
            header_.slopes.clear();
            header_.intercepts.clear();
        }
        return element.group() == structure_group || element.tag == Tag::shared_groups ||
               element.tag == Tag::per_frame_groups || element.tag == Tag::value_transformation;
    }

    /// Whether the element is one that matters, and so has been read. An empty one is absent.
    bool note(const Element& element) {
        if (element.length == 0) {
            return false;
        }
        switch (element.tag) {
            case Tag::transfer_syntax:
                check_transfer_syntax(text(element));
                break;
            case Tag::series:
                header_.series = text(element);
                break;
            case Tag::instance:
                header_.instance = text(element);
                break;
            case Tag::position:
                header_.position = text(element);
                break;
            case Tag::orientation:
                header_.orientation = text(element);
                break;
            case Tag::samples:
                header_.samples = word(element);
                break;
            case Tag::photometric:
                header_.photometric = text(element);
                break;
            case Tag::planar:
                header_.is_planar = word(element) != 0;
                break;
            case Tag::frames:
                header_.frames = number<std::int32_t>(element).value_or(1);
                break;
            case Tag::rows:
                header_.rows = word(element);
                break;
            case Tag::columns:
                header_.columns = word(element);
                break;
            case Tag::bits_allocated:
                header_.bits_allocated = word(element);
                break;
            case Tag::bits_stored:
                header_.bits_stored = word(element);
                break;
            case Tag::high_bit:
                header_.high_bit = word(element);
                break;
            case Tag::representation:
                header_.has_sign = word(element) != 0;
                break;
            case Tag::intercept:
                header_.intercepts.push_back(number<double>(element).value_or(0));
                break;
            case Tag::slope:
                header_.slopes.push_back(number<double>(element).value_or(1));
                break;
            default:
                return false;
        }
        return true;
    }

    DicomHeader finish(const Element& pixels) {
        if (pixels.length == undefined_length) {
            throw Error({"FILE", "FORMAT"}, "DICOM with compressed pixels is not supported");
        }
        header_.is_real = pixels.tag != Tag::pixels;
        header_.pixel_bytes = pixels.length;
        return std::move(header_);
    }

    static std::string name_of(const Element& element) {
        return fmt::format("element ({:04X},{:04X})", element.group(),
                           static_cast<std::uint32_t>(element.tag) & 0xffff);
    }

    static Error bad_length(const Element& element) {
        return damaged_file("DICOM",
                            fmt::format("{} claims {} bytes", name_of(element), element.length));
    }

    int word(const Element& element) {
        std::array<std::uint8_t, 2> bytes{};
        if (element.length != bytes.size()) {
            throw bad_length(element);
        }
        file_.read(bytes.data(), bytes.size());
        return static_cast<int>(little_endian(bytes.data(), bytes.size()));
    }

    /// Without its padding.
    std::string text(const Element& element) {
        if (element.length > longest_value) {
            throw bad_length(element);
        }
        std::string value(element.length, 0);
        file_.read(value.data(), value.size());
        value.erase(value.find_last_not_of(" \0"sv) + 1);
        return value.erase(0, value.find_first_not_of(' '));
    }

    /// Nothing, if the value is blank.
    template <class T>
    std::optional<T> number(const Element& element) {
        const std::string value = text(element);
        if (value.empty()) {
            return std::nullopt;
        }
        const std::optional<T> result = dicom_number<T>(value);
        if (!result) {
            throw damaged_file(
                "DICOM", fmt::format("{} is {}, not a number", name_of(element), quote(value)));
        }
        return result;
    }

    InputFile& file_;
    DicomHeader header_;
    /// Whether elements name their types, which is "explicit VR".
    std::optional<bool> has_types_;
    bool has_transformations_ = false;
};

}  // namespace

// A file without the preamble starts with an early element of group 2 or 8.
bool is_dicom(std::string_view head) {
    const bool is_bare = head.size() >= 8 && (head[0] == 2 || head[0] == 8) && head[1] == 0 &&
                         static_cast<std::uint8_t>(head[2]) <= 0x20 && head[3] == 0;
    return has_preamble(head) || is_bare;
}

DicomHeader read_dicom_header(InputFile& file) {
    return Parser(file).parse();
}

}  // namespace pinion
