#pragma once

// Checks of the numbers that users give, so that all their messages read alike.

#include <cstdint>
#include <type_traits>

#include "base/error.hpp"

namespace pinion {

/// Gives `value`, or throws `PINION VALUE RANGE`.
inline std::int64_t check_at_least(std::string_view name, std::int64_t value, std::int64_t least) {
    if (value < least) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": must be {} or more", name, value, least);
    }
    return value;
}

/// The same, with both ends included. NaN is refused.
template <class T>
T check_between(std::string_view name, T value, std::type_identity_t<T> least,
                std::type_identity_t<T> most) {
    if (!(value >= least && value <= most)) {
        throw Error({"VALUE", "RANGE"}, "bad {} \"{}\": must be from {} to {}", name, value, least,
                    most);
    }
    return value;
}

}  // namespace pinion
