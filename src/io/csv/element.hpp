#pragma once

// From a number, as `plain_number` gives it, to an element of an array.

#include <optional>
#include <string_view>

#include "array/core/scalar.hpp"
#include "base/error.hpp"
#include "base/from_text.hpp"

namespace pinion::csv {

template <class T>
std::optional<T> parse(std::string_view number) {
    T value{};
    const auto [stop, status] = from_text(number, value);
    return stop == number.end() && status == std::errc() ? std::optional(value) : std::nullopt;
}

/// Nothing if the type cannot hold the number.
std::optional<Scalar> element_of(std::string_view number, DType type);

/// Whether `number` is written out as a whole number, and `value` is another.
bool is_rounded_whole(std::string_view number, double value);

/// For a cell such as (5) or #DIV/0!, what to do about it, after a semicolon; else nothing.
std::string_view advice_on_spoilt(std::string_view cell);

/// The error for a cell such as 1,234, which is a number with either decimal mark.
Error doubtful_mark(const std::string& place, std::string_view cell);

}  // namespace pinion::csv
