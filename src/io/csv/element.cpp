#include "io/csv/element.hpp"

#include <algorithm>
#include <cmath>

#include "io/csv/cell.hpp"

namespace pinion::csv {
namespace {

/// A float64 holds every whole number below this.
constexpr double exact_below = 0x1p53;

/// Spreadsheets also write whole numbers as 3.0.
std::string_view without_zero_fraction(std::string_view number) {
    const std::size_t point = number.find('.');
    const bool is_zero = point != std::string_view::npos &&
                         number.find_first_not_of('0', point + 1) == std::string_view::npos;
    return is_zero ? number.substr(0, point) : number;
}

std::optional<Scalar> exact_element(std::string_view number, DType type) {
    number = without_zero_fraction(number);
    std::optional<Scalar> value;
    if (const auto whole = parse<std::int64_t>(number)) {
        value = Scalar(*whole);
    } else if (const auto large = parse<std::uint64_t>(number)) {
        value = Scalar(*large);
    } else if (const auto real = parse<double>(number);
               real && std::abs(*real) < exact_below && *real == std::trunc(*real)) {
        // Such as 1E+06.
        value = Scalar(static_cast<std::int64_t>(*real));
    }
    if (!value) {
        return std::nullopt;
    }
    const bool fits = type == DType::boolean ? value->as<std::uint64_t>() <= 1 : value->fits(type);
    return fits ? std::optional(value->cast(type)) : std::nullopt;
}

}  // namespace

std::optional<Scalar> element_of(std::string_view number, DType type) {
    if (is_exact(type)) {
        return exact_element(number, type);
    }
    // Going through float64 would round twice.
    if (const auto narrow = needs_float64(type) ? std::nullopt : parse<float>(number)) {
        return Scalar(*narrow).cast(type);
    }
    const std::optional<double> wide = parse<double>(number);
    if (!wide || (!needs_float64(type) && std::abs(*wide) > 1)) {
        return std::nullopt;
    }
    return Scalar(*wide).cast(type);
}

bool is_rounded_whole(std::string_view number, double value) {
    if (std::abs(value) < exact_below) {
        return false;
    }
    std::string_view digits = without_zero_fraction(number);
    digits.remove_prefix(std::min(digits.find_first_not_of("-0"), digits.size()));
    return is_whole(digits) && digits != fmt::format("{:.0f}", std::abs(value));
}

std::string_view advice_on_spoilt(std::string_view cell) {
    if (is_accounting_negative(cell)) {
        return "; write a negative number with a minus sign in front";
    }
    return is_formula_error(cell)
               ? "; correct the spreadsheet's formula, or empty the cell to read NaN"
               : "";
}

Error doubtful_mark(const std::string& place, std::string_view cell) {
    const std::string text(cell);
    return Error({"FILE", "AMBIGUOUS"},
                 "{}: {} may be {} or {}: give decimal=\".\" for the first, or decimal=\",\" "
                 "for the second",
                 place, quote(cell), plain_number(cell, '.').value_or(text),
                 plain_number(cell, ',').value_or(text));
}

}  // namespace pinion::csv
