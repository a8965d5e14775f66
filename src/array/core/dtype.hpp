#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace pinion {

/// The type of an array's elements.
enum class DType : std::uint8_t {
    boolean,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
    float32,
    float64,
    complex64,
    complex128,
};
inline constexpr std::size_t dtype_count = 13;

/// In rising order: each kind can stand for the values of those before it.
enum class Kind : std::uint8_t { boolean, integer, real, complex };

struct DTypeInfo {
    std::string_view name;
    std::string_view opencl_name;
    std::size_t size;
    Kind kind;
    bool is_signed;
};

inline constexpr std::array<DTypeInfo, dtype_count> dtype_table{{
    {"bool", "uchar", 1, Kind::boolean, false},
    {"int8", "char", 1, Kind::integer, true},
    {"int16", "short", 2, Kind::integer, true},
    {"int32", "int", 4, Kind::integer, true},
    {"int64", "long", 8, Kind::integer, true},
    {"uint8", "uchar", 1, Kind::integer, false},
    {"uint16", "ushort", 2, Kind::integer, false},
    {"uint32", "uint", 4, Kind::integer, false},
    {"uint64", "ulong", 8, Kind::integer, false},
    {"float32", "float", 4, Kind::real, true},
    {"float64", "double", 8, Kind::real, true},
    {"complex64", "float2", 8, Kind::complex, true},
    {"complex128", "double2", 16, Kind::complex, true},
}};

constexpr std::size_t index_of(DType type) {
    return static_cast<std::size_t>(type);
}

constexpr std::string_view name_of(DType type) {
    return dtype_table[index_of(type)].name;
}

constexpr std::string_view opencl_name(DType type) {
    return dtype_table[index_of(type)].opencl_name;
}

constexpr std::size_t size_of(DType type) {
    return dtype_table[index_of(type)].size;
}

constexpr Kind kind_of(DType type) {
    return dtype_table[index_of(type)].kind;
}

constexpr bool is_signed(DType type) {
    return dtype_table[index_of(type)].is_signed;
}

/// Whether the type is `bool` or an integer.
constexpr bool is_exact(DType type) {
    return kind_of(type) <= Kind::integer;
}

constexpr bool is_complex(DType type) {
    return kind_of(type) == Kind::complex;
}

constexpr bool needs_float64(DType type) {
    return type == DType::float64 || type == DType::complex128;
}

/// Whether the type is one of VecTcl's three, which plain numbers and lists have.
constexpr bool is_widest(DType type) {
    return type == DType::int64 || needs_float64(type);
}

constexpr DType integer_type(std::size_t size, bool with_sign) {
    const DType first = with_sign ? DType::int8 : DType::uint8;
    const std::size_t step = size == 8 ? 3 : size / 2;
    return static_cast<DType>(index_of(first) + step);
}

/// The type of a complex number's parts; any other type is its own.
constexpr DType part_type(DType type) {
    if (!is_complex(type)) {
        return type;
    }
    return type == DType::complex64 ? DType::float32 : DType::float64;
}

/// The type in which a function such as `sqrt` computes on this one.
constexpr DType inexact_type(DType type) {
    if (!is_exact(type)) {
        return type;
    }
    return kind_of(type) == Kind::integer && size_of(type) <= 2 ? DType::float32 : DType::float64;
}

constexpr DType complex_type(DType type) {
    return needs_float64(inexact_type(type)) ? DType::complex128 : DType::complex64;
}

/// The type in which `sum`, `prod` and `cumsum` add up this one.
constexpr DType total_type(DType type) {
    if (!is_exact(type)) {
        return type;
    }
    return kind_of(type) == Kind::integer && !is_signed(type) ? DType::uint64 : DType::int64;
}

/// The least type that holds both, as NumPy chooses it.
DType promote(DType a, DType b);

/// The type of an array combined with a plain number, which adopts the array's width.
DType promote_with_number(DType array, Kind number);

/// Also takes VecTcl's names: int, double and complex.
DType parse_dtype(std::string_view name);

/// The DType of a C++ arithmetic type or `std::complex`.
template <class T>
constexpr DType dtype_of() {
    if constexpr (std::is_same_v<T, bool>) {
        return DType::boolean;
    } else if constexpr (std::is_integral_v<T>) {
        return integer_type(sizeof(T), std::is_signed_v<T>);
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? DType::float32 : DType::float64;
    } else {
        return complex_type(dtype_of<typename T::value_type>());
    }
}

}  // namespace pinion
