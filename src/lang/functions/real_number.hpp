#pragma once

#include "lang/run/value.hpp"

namespace pinion {

/// A number that is not complex, in its own type, so that a large integer keeps its digits.
inline Scalar real_number(const Value& value) {
    const Scalar number = value.number();
    return is_complex(number.type()) ? Scalar(value.real()) : number;
}

}  // namespace pinion
