#pragma once

#include <concepts>

namespace pinion {

/// The number of steps that cover `count`, which is not negative.
template <std::integral Count, std::integral Step>
constexpr auto divide_up(Count count, Step step) {
    return (count + step - 1) / step;
}

template <std::integral Count, std::integral Step>
constexpr auto round_up(Count count, Step step) {
    return divide_up(count, step) * step;
}

}  // namespace pinion
