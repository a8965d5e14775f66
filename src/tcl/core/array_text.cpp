#include "tcl/core/array_text.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "array/core/placement.hpp"
#include "base/error.hpp"

namespace pinion::tcl {
namespace {

constexpr std::int64_t most_listed_widest = std::int64_t{1} << 24;
constexpr std::int64_t most_listed_narrow = std::int64_t{1} << 16;
constexpr std::string_view summary_start = "<pinion array ";

// Tcl would print a NaN's sign and payload, which differ between devices and mean nothing.
double without_payload(double value) {
    return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

void append_real(std::string& text, double value) {
    std::array<char, TCL_DOUBLE_SPACE> digits{};
    Tcl_PrintDouble(nullptr, without_payload(value), digits.data());
    text += digits.data();
}

void append_number(std::string& text, const Scalar& number) {
    if (is_exact(number.type())) {
        text += number.type() == DType::uint64 ? std::to_string(number.as<std::uint64_t>())
                                               : std::to_string(number.as<std::int64_t>());
        return;
    }
    append_real(text, number.as<double>());
    if (is_complex(number.type())) {
        const double imaginary = without_payload(number.imaginary());
        text += std::signbit(imaginary) ? "" : "+";
        append_real(text, imaginary);
        text += 'i';
    }
}

// Hands out the elements of an array in row-major order.
class ElementReader {
public:
    explicit ElementReader(const Array& array)
        : dense_(dense_on_host(array)), next_(dense_.host_bytes()) {}

    Scalar next() { return {dense_.type(), std::exchange(next_, next_ + size_of(dense_.type()))}; }

private:
    Array dense_;
    const std::byte* next_;
};

void append_level(std::string& text, const Shape& shape, std::size_t axis, ElementReader& reader) {
    for (std::int64_t i = 0; i < shape[axis]; ++i) {
        text += i > 0 ? " " : "";
        if (axis + 1 == shape.size()) {
            append_number(text, reader.next());
        } else {
            text += '{';
            append_level(text, shape, axis + 1, reader);
            text += '}';
        }
    }
}

Obj list_level(const Shape& shape, std::size_t axis, ElementReader& reader) {
    ListBuilder builder;
    for (std::int64_t i = 0; i < shape[axis]; ++i) {
        builder.add(axis + 1 == shape.size() ? make_number(reader.next())
                                             : list_level(shape, axis + 1, reader));
    }
    return builder.list();
}

// The ">" right after a closing brace is what keeps this from being a list.
std::string summary(const Array& array, std::string_view remark) {
    return fmt::format("{}{} {}{} {{{}}}>", summary_start, name_of(array.type()),
                       describe(array.shape()), array.has_channels() ? " with channels" : "",
                       remark);
}

// A list of 0 and 1 is refused as an index, which these integers must not come to be. Few others
// start with two of those.
bool may_read_as_mask(const Array& array) {
    if (array.type() != DType::int64 || array.storage().is_from_list()) {
        return false;
    }
    if (!array.storage().is_on_host()) {
        return true;
    }
    const auto* const elements = array.host_data<std::uint64_t>();
    return elements[0] <= 1 && elements[array.strides().back()] <= 1;
}

}  // namespace

bool has_summary(const Array& array) {
    const bool is_usual = is_widest(array.type()) || array.type() == DType::boolean;
    return array.size() > (is_usual ? most_listed_widest : most_listed_narrow);
}

bool text_is_faithful(const Array& array) {
    if (array.size() == 0) {
        return array.type() == DType::int64 && array.rank() == 1;
    }
    return is_widest(array.type()) && !has_summary(array) && array.mark() == Mark::none &&
           array.shape().back() != 1 && !may_read_as_mask(array);
}

std::string array_text(const Array& array) {
    if (has_summary(array)) {
        return summary(array, "too large to show: use tolist");
    }
    std::string text;
    try {
        if (array.size() > 0) {
            ElementReader reader(array);
            append_level(text, array.shape(), 0, reader);
        }
    } catch (const std::exception&) {
        // Tcl gives no way to fail while making text. Any other use of the array will say why.
        return summary(array, "its elements could not be read");
    }
    return text;
}

bool is_summary(std::string_view text) {
    return text.starts_with(summary_start);
}

Obj make_number(const Scalar& number) {
    if (number.type() == DType::uint64) {
        return make_unsigned(number.as<std::uint64_t>());
    }
    if (is_exact(number.type())) {
        return make_integer(number.as<std::int64_t>());
    }
    if (!is_complex(number.type())) {
        return make_real(without_payload(number.as<double>()));
    }
    std::string text;
    append_number(text, number);
    return make_text(text);
}

Obj make_nested_lists(const Array& array) {
    if (array.size() == 0) {
        return ListBuilder().list();
    }
    std::size_t values = 0;
    std::size_t at_level = 1;
    for (const std::int64_t extent : array.shape()) {
        at_level *= static_cast<std::size_t>(extent);
        values += at_level;
    }
    if (values > most_values()) {
        throw Error({"LIMIT", "SIZE"}, "shape {} needs {} Tcl values, and the limit is {}",
                    describe(array.shape()), values, most_values());
    }
    ElementReader reader(array);
    return list_level(array.shape(), 0, reader);
}

}  // namespace pinion::tcl
