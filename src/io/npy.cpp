#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "array/placement.hpp"
#include "array/views.hpp"

namespace pinion {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char host_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char other_order = host_order == '<' ? '>' : '<';
constexpr std::size_t longest_header = 1 << 20;

/// NumPy's code for a type without its byte order, such as "f4".
std::string type_code(DType type) {
    constexpr std::array letters{'b', 'i', 'f', 'c'};
    const bool is_unsigned = kind_of(type) == Kind::integer && !is_signed(type);
    const char letter = is_unsigned ? 'u' : letters[static_cast<std::size_t>(kind_of(type))];
    return fmt::format("{}{}", letter, size_of(type));
}

struct Header {
    std::string descriptor;
    bool is_column_major = false;
    Shape shape;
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
    std::size_t length = 0;
    for (std::size_t i = digits.size(); i-- > 0;) {
        length = length * 256 + digits[i];
    }
    if (length > longest_header) {
        throw Error({"FILE", "DAMAGED"}, "damaged .npy header: it claims {} bytes", length);
    }
    std::string text(length, 0);
    file.read(text.data(), length);
    return HeaderParser(text).parse();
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

Array read_elements(InputFile& file, DType type, const Shape& shape, bool is_swapped) {
    const std::size_t bytes = decoded_bytes(type, shape);
    file.expect(bytes);
    checked_size(shape);
    Array array(type, shape);
    std::byte* const first = array.writable_host_bytes();
    file.read(first, bytes);

    if (type == DType::boolean) {
        std::replace_if(
            first, first + bytes, [](std::byte b) { return b != std::byte{0}; }, std::byte{1});
    } else if (is_swapped) {
        const std::size_t word = size_of(part_type(type));
        for (std::size_t at = 0; at < bytes; at += word) {
            std::reverse(first + at, first + at + word);
        }
    }
    return array;
}

float from_half(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float magnitude = 0;
    if (exponent == 31) {
        magnitude = fraction == 0 ? INFINITY : NAN;
    } else if (exponent == 0) {
        magnitude = std::ldexp(fraction, -24);
    } else {
        magnitude = std::ldexp(1024 + fraction, exponent - 25);
    }
    return (bits >> 15) != 0 ? -magnitude : magnitude;
}

Array read_halves(InputFile& file, const Shape& shape, bool is_swapped) {
    decoded_bytes(DType::float32, shape);
    const Array halves = read_elements(file, DType::uint16, shape, is_swapped);
    Array array(DType::float32, shape);
    const auto* const first = halves.host_data<std::uint16_t>();
    std::transform(first, first + halves.size(), array.writable_host_data<float>(), from_half);
    return array;
}

}  // namespace

bool is_npy(std::string_view head) {
    return head.starts_with(magic);
}

Array read_npy(InputFile& file) {
    const Header header = read_header(file);
    std::string_view code = header.descriptor;
    const bool is_swapped = code.starts_with(other_order);
    if (code.find_first_of("<>=|") == 0) {
        code.remove_prefix(1);
    }

    Shape shape = header.shape.empty() ? Shape{1} : header.shape;
    Axes order = all_axes(shape.size());
    if (header.is_column_major && !shape.contains(0)) {
        std::reverse(shape.begin(), shape.end());
        std::reverse(order.begin(), order.end());
    }
    return permute(code == "f2" ? read_halves(file, shape, is_swapped)
                                : read_elements(file, type_with_code(code), shape, is_swapped),
                   order);
}

void write_npy(AtomicFile& file, const Array& array) {
    std::string extents;
    for (const std::int64_t extent : array.shape()) {
        extents += fmt::format("{}{}", extents.empty() ? "" : ", ", extent);
    }
    std::string header =
        fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                    size_of(array.type()) == 1 ? '|' : host_order, type_code(array.type()), extents,
                    array.rank() == 1 ? "," : "");
    // The elements start at a multiple of 64 bytes, after the version, the length and a newline.
    const std::size_t unpadded = magic.size() + 4 + header.size() + 1;
    header.append((64 - unpadded % 64) % 64, ' ').push_back('\n');

    const Array dense = dense_on_host(array);
    file.write(magic);
    file.write(std::string{1, 0, static_cast<char>(header.size() % 256),
                           static_cast<char>(header.size() / 256)});
    file.write(header);
    file.write({dense.host_data<char>(), dense.bytes()});
}

}  // namespace pinion
