#include "array/core/dtype.hpp"

#include <algorithm>
#include <optional>

#include "base/error.hpp"

namespace pinion {
namespace {

DType promote_integers(DType a, DType b) {
    if (is_signed(a) == is_signed(b)) {
        return size_of(a) > size_of(b) ? a : b;
    }
    const DType with_sign = is_signed(a) ? a : b;
    const DType without_sign = is_signed(a) ? b : a;
    if (without_sign == DType::uint64) {
        return DType::float64;
    }
    return integer_type(std::max(size_of(with_sign), 2 * size_of(without_sign)), true);
}

std::optional<DType> find_dtype(std::string_view name) {
    for (std::size_t i = 0; i < dtype_count; ++i) {
        if (dtype_table[i].name == name) {
            return static_cast<DType>(i);
        }
    }
    if (name == "int") {
        return DType::int64;
    }
    if (name == "double") {
        return DType::float64;
    }
    if (name == "complex") {
        return DType::complex128;
    }
    return std::nullopt;
}

}  // namespace

DType promote(DType a, DType b) {
    if (a == b || b == DType::boolean) {
        return a;
    }
    if (a == DType::boolean) {
        return b;
    }
    if (is_exact(a) && is_exact(b)) {
        return promote_integers(a, b);
    }
    const bool wide = needs_float64(inexact_type(a)) || needs_float64(inexact_type(b));
    const DType real = wide ? DType::float64 : DType::float32;
    return is_complex(a) || is_complex(b) ? complex_type(real) : real;
}

DType promote_with_number(DType array, Kind number) {
    if (number <= kind_of(array)) {
        return array;
    }
    if (number == Kind::integer) {
        return DType::int64;
    }
    return number == Kind::real ? inexact_type(array) : complex_type(array);
}

DType parse_dtype(std::string_view name) {
    if (const std::optional<DType> type = find_dtype(name)) {
        return *type;
    }
    std::vector<std::string_view> names;
    names.reserve(dtype_count);
    for (const DTypeInfo& info : dtype_table) {
        names.push_back(info.name);
    }
    throw Error({"VALUE", "TYPE"}, "bad type {}: must be {}", quote(name), list_choices(names));
}

}  // namespace pinion
