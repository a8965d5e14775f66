#include "tcl/core/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace pinion::tcl {
namespace {

constexpr std::size_t longest_integer = std::string_view("-9223372036854775808").size();
constexpr std::size_t longest_real = std::string_view("-2.2250738585072014e-308").size();
constexpr std::size_t longest_complex = 2 * longest_real + 1;

// Tcl would print a NaN's sign and payload, which differ between devices and mean nothing.
double without_payload(double value) {
    return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
}

char* print_word(char* out, std::string_view word) {
    return std::copy(word.begin(), word.end(), out);
}

// Tcl's own printing loses digits: it obeys `tcl_precision`, and in Tcl 8.6 gives some powers of
// two the digits of their neighbour.
char* print_real(char* out, double value) {
    if (!std::isfinite(value)) {
        return print_word(out, std::isnan(value) ? "NaN" : value < 0 ? "-Inf" : "Inf");
    }
    if (std::signbit(value)) {
        *out++ = '-';
    }
    // The shortest digits, as d.ddde+XX.
    std::array<char, longest_real> buffer;
    char* const end =
        std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific)
            .ptr;
    char* const letter = std::find(buffer.data(), end, 'e');
    int exponent = 0;
    std::from_chars(letter + (letter[1] == '+' ? 2 : 1), end, exponent);
    if (exponent < -4 || exponent > 16) {
        out = std::copy(buffer.data(), letter + 2, out);
        return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
    }
    const std::string_view digits(buffer.data(), std::remove(buffer.data(), letter, '.'));
    if (exponent < 0) {
        return print_word(std::fill_n(print_word(out, "0."), -exponent - 1, '0'), digits);
    }
    const auto whole = static_cast<std::size_t>(exponent) + 1;
    out = print_word(out, digits.substr(0, whole));
    if (digits.size() <= whole) {
        return print_word(std::fill_n(out, whole - digits.size(), '0'), ".0");
    }
    return print_word(print_word(out, "."), digits.substr(whole));
}

}  // namespace

std::size_t longest_number(DType type) {
    if (is_exact(type)) {
        return size_of(type) == 8 ? longest_integer : 3 * size_of(type) + 1;
    }
    return is_complex(type) ? longest_complex : longest_real;
}

char* print_number(char* out, const Scalar& number) {
    if (number.type() == DType::uint64) {
        return std::to_chars(out, out + longest_integer, number.as<std::uint64_t>()).ptr;
    }
    if (is_exact(number.type())) {
        return std::to_chars(out, out + longest_number(number.type()), number.as<std::int64_t>())
            .ptr;
    }
    out = print_real(out, number.as<double>());
    if (!is_complex(number.type())) {
        return out;
    }
    const double imaginary = without_payload(number.imaginary());
    out = print_word(out, std::signbit(imaginary) ? "" : "+");
    return print_word(print_real(out, imaginary), "i");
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
    std::array<char, longest_complex> text;
    return make_text({text.data(), print_number(text.data(), number)});
}

}  // namespace pinion::tcl
