#pragma once

// From a DType at run time to a C++ type at compile time.

#include <cmath>
#include <complex>
#include <limits>
#include <tuple>
#include <utility>

#include "array/core/dtype.hpp"

namespace pinion {

/// In the order of DType.
using ElementTypes = std::tuple<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                                std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, float,
                                double, std::complex<float>, std::complex<double>>;

template <DType Type>
using Element = std::tuple_element_t<index_of(Type), ElementTypes>;

template <class T>
concept ComplexElement = is_complex(dtype_of<T>());

template <class T>
concept IntegerElement = kind_of(dtype_of<T>())
== Kind::integer;

/// Calls `action` with the C++ type of `type`, as in `dispatch(type, [&]<class T>() { ... })`.
template <std::size_t Index = 0, class Action>
decltype(auto) dispatch(DType type, const Action& action) {
    if constexpr (Index + 1 < dtype_count) {
        if (index_of(type) != Index) {
            return dispatch<Index + 1>(type, action);
        }
    }
    return action.template operator()<std::tuple_element_t<Index, ElementTypes>>();
}

/// One element as a cast converts it: integers wrap; reals truncate and saturate, and NaN gives 0.
/// A complex number gives its real part to any other kind but `bool`.
template <class To, class From>
To convert(From value) {
    if constexpr (std::is_same_v<To, bool>) {
        return value != From{};
    } else if constexpr (ComplexElement<To> && ComplexElement<From>) {
        return To(value);
    } else if constexpr (ComplexElement<To>) {
        return To(static_cast<typename To::value_type>(value));
    } else if constexpr (ComplexElement<From>) {
        return convert<To>(value.real());
    } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        using Limits = std::numeric_limits<To>;
        if (value >= static_cast<From>(Limits::max())) {
            return Limits::max();
        }
        if (value <= static_cast<From>(Limits::min())) {
            return Limits::min();
        }
        return std::isnan(value) ? To{} : static_cast<To>(value);
    } else {
        return static_cast<To>(value);
    }
}

}  // namespace pinion
