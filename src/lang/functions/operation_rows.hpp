#pragma once

// The rows of the functions that apply one operation.

#include "lang/functions/function.hpp"
#include "lang/run/operators.hpp"

namespace pinion {

template <const Operation& Op>
constexpr Function unary_row(std::string_view name, std::string_view parameters,
                             std::string_view help, Origin origin = Origin::pinion) {
    Function row = function<unary<Op>>(name, parameters, help, origin);
    row.operation = &Op;
    return row;
}

template <const Operation& Op>
constexpr Function binary_row(std::string_view name, std::string_view parameters,
                              std::string_view help, Origin origin = Origin::pinion) {
    Function row = function<binary<Op>>(name, parameters, help, origin);
    row.operation = &Op;
    return row;
}

}  // namespace pinion
