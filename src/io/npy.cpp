#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "io/samples.hpp"
#include "io/unicode.hpp"

namespace pinion {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char host_order = host_is_little_endian ? '<' : '>';
constexpr char other_order = host_order == '<' ? '>' : '<';
constexpr std::size_t longest_header = 1 << 20;

/// NumPy's code for a type without its byte order, such as "f4".
std::string type_code(DType type) {
    constexpr std::array letters{'b', 'i', 'f', 'c'};
    const bool is_unsigned = kind_of(type) == Kind::integer && !is_signed(type);
    const char letter = is_unsigned ? 'u' : letters[static_cast<std::size_t>(kind_of(type))];
    return fmt::format("{}{}", letter, size_of(type));
}

/// The dict that describes an array. The format has no key for a channel axis and allows no other
/// keys, so that axis is set apart by spaces, which mean nothing to other readers. One more tells
/// of alpha.
std::string header_text(std::string_view descriptor, const ArrayForm& form) {
    const Shape& shape = form.shape;
    const std::string gap((form.has_channels ? 3 : 0) + (form.has_alpha ? 1 : 0), ' ');
    std::string extents;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        extents += axis > 0 ? ", " : "";
        extents += axis + 1 == shape.size() ? gap : "";
        extents += std::to_string(shape[axis]);
    }
    return fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", descriptor,
                       extents, shape.size() == 1 ? "," : "");
}

std::string descriptor_of(DType type) {
    return (size_of(type) == 1 ? '|' : host_order) + type_code(type);
}

struct Header {
    std::string descriptor;
    bool is_column_major = false;
    Shape shape;
    bool has_channels = false;
    bool has_alpha = false;

    bool is_swapped() const { return descriptor.starts_with(other_order); }

    /// The descriptor without its byte order.
    std::string_view code() const {
        return std::string_view(descriptor).substr(descriptor.find_first_of("<>=|") == 0 ? 1 : 0);
    }

    bool is_text() const { return code().starts_with('U') || code().starts_with('S'); }
};

/// Reads a Python dict such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
class HeaderParser {
public:
    explicit HeaderParser(std::string_view text) : rest_(text) {}

    Header parse() {
        std::optional<std::string> descriptor;
        std::optional<bool> is_column_major;
        std::optional<Shape> shape;
        expect("{");
        items_until("}", [&] {
            const std::string key = quoted_text();
            expect(":");
            if (key == "descr") {
                descriptor = type_text();
            } else if (key == "fortran_order") {
                is_column_major = truth();
            } else if (key == "shape") {
                shape = extents();
            } else {
                throw damaged("the key descr, fortran_order or shape");
            }
        });
        if (!descriptor || !is_column_major || !shape) {
            throw damaged("the keys descr, fortran_order and shape");
        }
        return {*descriptor, *is_column_major, *shape};
    }

private:
    static Error damaged(std::string_view expected) {
        return Error({"FILE", "DAMAGED"}, "damaged .npy header: expected {}", expected);
    }

    bool accept(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
        if (!rest_.starts_with(token)) {
            return false;
        }
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            throw damaged(quote(token));
        }
    }

    template <class Item>
    void items_until(std::string_view close, const Item& item) {
        while (!accept(close)) {
            item();
            if (!accept(",")) {
                expect(close);
                return;
            }
        }
    }

    std::string quoted_text() {
        for (const std::string_view mark : {"'", "\""}) {
            if (accept(mark)) {
                std::string text(rest_.substr(0, rest_.find(mark)));
                rest_.remove_prefix(text.size());
                expect(mark);
                return text;
            }
        }
        throw damaged("a string");
    }

    std::string type_text() {
        if (accept("[")) {
            throw Error({"FILE", "FORMAT"},
                        "it holds records with named fields: save each field as an array");
        }
        return quoted_text();
    }

    bool truth() {
        if (accept("True")) {
            return true;
        }
        expect("False");
        return false;
    }

    Shape extents() {
        Shape shape;
        expect("(");
        items_until(")", [&] {
            std::int64_t extent = 0;
            const auto [stop, status] = std::from_chars(rest_.begin(), rest_.end(), extent);
            if (status != std::errc() || extent < 0) {
                throw damaged("an extent");
            }
            rest_ = {stop, rest_.end()};
            // Python 2 marked its long integers.
            accept("L");
            shape.push_back(extent);
        });
        return shape;
    }

    std::string_view rest_;
};

Header read_header(InputFile& file) {
    std::array<unsigned char, 8> start{};
    file.read(start.data(), start.size());
    const int version = start[magic.size()];
    if (version < 1 || version > 3) {
        throw Error({"FILE", "FORMAT"}, "unknown .npy version {}: must be 1, 2, or 3", version);
    }

    std::array<unsigned char, 4> digits{};
    file.read(digits.data(), version == 1 ? 2 : 4);
    const std::size_t length = little_endian(digits.data(), digits.size());
    if (length > longest_header) {
        throw Error({"FILE", "DAMAGED"}, "damaged .npy header: it claims {} bytes", length);
    }
    std::string text(length, 0);
    file.read(text.data(), length);
    Header header = HeaderParser(text).parse();
    const auto is_marked = [&](bool has_alpha) {
        const ArrayForm form{DType::uint8, header.shape, true, has_alpha};
        return !header.shape.empty() && text.starts_with(header_text(header.descriptor, form));
    };
    header.has_alpha = is_marked(true);
    header.has_channels = header.has_alpha || is_marked(false);
    return header;
}

DType type_with_code(std::string_view code) {
    for (std::size_t index = 0; index < dtype_count; ++index) {
        if (type_code(static_cast<DType>(index)) == code) {
            return static_cast<DType>(index);
        }
    }
    throw Error({"FILE", "FORMAT"},
                "Pinion has no type for NumPy's {}: convert the array with astype before saving it",
                quote(code));
}

class NpySource final : public SlabSource {
public:
    NpySource(InputFile& file, const Header& header)
        : file_(file), is_swapped_(header.is_swapped()) {
        const std::string_view code = header.code();
        const bool is_half = code == "f2";
        stored_type_ = is_half ? DType::uint16 : type_with_code(code);
        form_ = {is_half ? DType::float32 : stored_type_,
                 header.shape.empty() ? Shape{1} : header.shape};
        is_scalar_ = header.shape.empty();
        form_.has_channels = header.has_channels;
        form_.has_alpha = header.has_alpha;
        is_column_major_ = header.is_column_major && !form_.shape.contains(0);
        start_ = file.position();
        const std::size_t bytes = checked_size(form_.shape) * size_of(stored_type_);
        file.expect(bytes);
        end_ = start_ + bytes;
        if (!file.is_pipe()) {
            refuse_excess();
        }
    }

    const ArrayForm& form() const override { return form_; }

    Array read(std::int64_t first, std::int64_t count) override {
        Shape shape = form_.slab(count).shape;
        Axes order = all_axes(shape.size());
        if (is_column_major_) {
            std::reverse(shape.begin(), shape.end());
            std::reverse(order.begin(), order.end());
        }
        const Array stored(stored_type_, shape);
        read_bytes(stored, first, count);
        if (file_.is_pipe() && file_.position() == end_) {
            refuse_excess();
        }
        const Array slab = form_.marked(permute(converted(stored), order));
        return is_scalar_ && count == 1 ? Array(slab.item()) : slab;
    }

private:
    void refuse_excess() {
        std::string excess(magic.size(), 0);
        file_.seek(end_);
        excess.resize(file_.read_some(excess.data(), excess.size()));
        if (excess == magic) {
            throw Error({"FILE", "FORMAT"},
                        "it holds several arrays: save each in a file of its own");
        }
        if (!excess.empty()) {
            throw damaged_file(".npy", "it has more data than its header tells of");
        }
    }

    /// In column-major order, a slab is a short run from each column.
    void read_bytes(const Array& stored, std::int64_t first, std::int64_t count) {
        std::byte* const bytes = stored.writable_host_bytes();
        if (stored.size() == 0) {
            return;
        }
        const std::int64_t extent = form_.shape[0];
        const std::int64_t runs = is_column_major_ && count < extent ? stored.size() / count : 1;
        const std::size_t run_bytes = stored.bytes() / runs;
        for (std::int64_t run = 0; run < runs; ++run) {
            file_.seek(start_ + (run * extent + first) * (run_bytes / count));
            file_.read(bytes + run * run_bytes, run_bytes);
        }
    }

    Array converted(const Array& stored) const {
        if (stored_type_ == DType::boolean) {
            normalise_truths(stored);
        } else if (is_swapped_) {
            swap_byte_order(stored);
        }
        if (stored_type_ == form_.type) {
            return stored;
        }
        Array reals(DType::float32, stored.shape());
        const auto* const halves = stored.host_data<std::uint16_t>();
        std::transform(halves, halves + stored.size(), reals.writable_host_data<float>(),
                       from_half);
        return reals;
    }

    InputFile& file_;
    ArrayForm form_{};
    DType stored_type_{};
    bool is_swapped_;
    bool is_column_major_ = false;
    bool is_scalar_ = false;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
};

class NpySink final : public SlabSink {
public:
    explicit NpySink(AtomicFile& file) : file_(file) {}

    void write(const Array& slab) override {
        const Array dense = dense_on_host(slab);
        file_.write({dense.host_data<char>(), dense.bytes()});
    }

private:
    AtomicFile& file_;
};

/// Each string has room for the longest, and zeros fill the rest.
Item read_strings(InputFile& file, const Header& header, DecodedTotal& total) {
    const std::string_view digits = header.code().substr(1);
    std::int64_t length = 0;
    if (std::from_chars(digits.begin(), digits.end(), length).ptr != digits.end() || length < 0) {
        throw damaged_file(".npy header", "expected the length of its strings");
    }
    if (header.shape.size() > 1) {
        throw Error({"FILE", "FORMAT"}, "it holds strings along several axes: save them flat");
    }
    const std::int64_t count = header.shape.product();
    const DType unit = header.code().starts_with('U') ? DType::uint32 : DType::uint8;
    total.add(DType::uint8, {count, sizeof(std::string)});
    total.add(unit, {count, length});
    const Array characters(unit, {count, length});
    file.expect(characters.bytes());
    file.read(characters.writable_host_bytes(), characters.bytes());
    if (header.is_swapped()) {
        swap_byte_order(characters);
    }
    Texts texts;
    for (std::int64_t i = 0; i < count; ++i) {
        const auto size = static_cast<std::size_t>(length);
        std::string text = unit == DType::uint8
                               ? std::string(characters.host_data<char>() + i * length, size)
                               : from_utf32({characters.host_data<char32_t>() + i * length, size});
        text.erase(text.find_last_not_of('\0') + 1);
        texts.push_back(std::move(text));
    }
    return header.shape.empty() ? Item(texts.front()) : Item(std::move(texts));
}

/// All that comes before the elements.
std::string preamble(std::string_view descriptor, const ArrayForm& form) {
    std::string header = header_text(descriptor, form);
    // The elements start at a multiple of 64 bytes, after the version, the length and a newline.
    const std::size_t unpadded = magic.size() + 4 + header.size() + 1;
    header.append((64 - unpadded % 64) % 64, ' ').push_back('\n');
    const std::string version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                         static_cast<char>(header.size() / 256)};
    return std::string(magic) + version_and_length + header;
}

void write_strings(const std::function<void(std::string_view)>& write, const Texts& texts,
                   const Shape& shape) {
    std::vector<std::u32string> strings;
    std::size_t length = 1;
    for (const std::string& text : texts) {
        length = std::max(length, strings.emplace_back(to_utf32(text)).size());
    }
    write(preamble(fmt::format("{}U{}", host_order, length), {DType::uint8, shape}));
    for (std::u32string string : strings) {
        string.resize(length);
        write({reinterpret_cast<const char*>(string.data()), length * sizeof(char32_t)});
    }
}

}  // namespace

bool is_npy(std::string_view head) {
    return head.starts_with(magic);
}

std::unique_ptr<SlabSource> open_npy(InputFile& file) {
    return std::make_unique<NpySource>(file, read_header(file));
}

std::unique_ptr<SlabSink> create_npy(AtomicFile& file, const ArrayForm& form) {
    file.write(preamble(descriptor_of(form.type), form));
    return std::make_unique<NpySink>(file);
}

Item read_npy(InputFile& file, const Cutout& cutout, DecodedTotal& total) {
    const Header header = read_header(file);
    if (header.is_text()) {
        return cutout_of(read_strings(file, header, total), cutout);
    }
    NpySource source(file, header);
    total.add(source.form().type, cutout.within(source.form().shape).count);
    return read_cutout(source, cutout);
}

Entry describe_npy(InputFile& file) {
    const Header header = read_header(file);
    const std::string_view type =
        header.is_text() ? "text" : name_of(NpySource(file, header).form().type);
    return {"", std::string(type), header.shape};
}

void write_npy(const std::function<void(std::string_view)>& write, const Item& item) {
    if (const auto* array = std::get_if<Array>(&item)) {
        const Array dense = dense_on_host(*array);
        const ArrayForm form =
            array->is_scalar() ? ArrayForm{array->type(), {}} : ArrayForm::of(*array);
        write(preamble(descriptor_of(form.type), form));
        write({dense.host_data<char>(), dense.bytes()});
    } else if (const auto* text = std::get_if<std::string>(&item)) {
        write_strings(write, {*text}, {});
    } else if (const auto* texts = std::get_if<Texts>(&item)) {
        write_strings(write, *texts, {std::ssize(*texts)});
    } else {
        throw Error({"VALUE", "TYPE"}, "NumPy's files hold no dict or sparse matrix, as .mat does");
    }
}

}  // namespace pinion
