#pragma once

// Headers that are lines of text.

#include <cmath>
#include <cstdint>

#include "io/scan/numbers.hpp"

namespace pinion {

inline constexpr std::string_view header_blanks = " \t\r\n";

inline std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(header_blanks), text.size()));
    return text.substr(0, text.find_last_not_of(header_blanks) + 1);
}

/// Takes from `text` all up to the first of `ends`, and gives it without the blanks around it.
inline std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view part = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return without_blanks(part);
}

/// One for each word, which is NaN if the word is no finite number.
inline Numbers numbers_of_words(std::string_view text) {
    Numbers numbers;
    while (!(text = without_blanks(text)).empty()) {
        numbers.push_back(finite_number(take_until(text, header_blanks)).value_or(std::nan("")));
    }
    return numbers;
}

/// -1 unless it is a whole number from 0 that fits an int32.
inline std::int64_t as_count(double number) {
    const bool is_count = number >= 0 && number <= INT32_MAX && number == std::floor(number);
    return is_count ? static_cast<std::int64_t>(number) : -1;
}

}  // namespace pinion
