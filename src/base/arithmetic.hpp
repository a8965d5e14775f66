#pragma once

namespace pinion {

/// The number of steps that cover `count`, which is not negative.
template <class T>
constexpr T divide_up(T count, T step) {
    return (count + step - 1) / step;
}

template <class T>
constexpr T round_up(T count, T step) {
    return divide_up(count, step) * step;
}

}  // namespace pinion
