#pragma once

#include <charconv>
#include <string_view>
#include <type_traits>

#ifdef __APPLE__
#include <fast_float/fast_float.h>
#endif

namespace pinion {

/// `std::from_chars`, which Apple's library has only for integers. After an error, `value` means
/// nothing.
template <class T>
std::from_chars_result from_text(std::string_view text, T& value) {
    const char* const end = text.data() + text.size();
#ifdef __APPLE__
    if constexpr (std::is_floating_point_v<T>) {
        const auto [stop, status] = fast_float::from_chars(text.data(), end, value);
        return {stop, status};
    } else
#endif
    {
        return std::from_chars(text.data(), end, value);
    }
}

}  // namespace pinion
