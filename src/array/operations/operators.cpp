#include "array/operations/elementwise.hpp"

namespace pinion {

Array operator+(const Array& a, const Array& b) {
    return apply(op::add, a, b);
}

Array operator-(const Array& a, const Array& b) {
    return apply(op::subtract, a, b);
}

Array operator*(const Array& a, const Array& b) {
    return apply(op::multiply, a, b);
}

Array operator/(const Array& a, const Array& b) {
    return apply(op::divide, a, b);
}

Array operator%(const Array& a, const Array& b) {
    return apply(op::remainder, a, b);
}

Array operator-(const Array& a) {
    return apply(op::negate, a);
}

Array operator<(const Array& a, const Array& b) {
    return apply(op::less, a, b);
}

Array operator<=(const Array& a, const Array& b) {
    return apply(op::less_equal, a, b);
}

Array operator>(const Array& a, const Array& b) {
    return apply(op::greater, a, b);
}

Array operator>=(const Array& a, const Array& b) {
    return apply(op::greater_equal, a, b);
}

Array operator==(const Array& a, const Array& b) {
    return apply(op::equal, a, b);
}

Array operator!=(const Array& a, const Array& b) {
    return apply(op::not_equal, a, b);
}

Array operator&&(const Array& a, const Array& b) {
    return apply(op::logical_and, a, b);
}

Array operator||(const Array& a, const Array& b) {
    return apply(op::logical_or, a, b);
}

Array operator!(const Array& a) {
    return apply(op::logical_not, a);
}

Array where(const Array& condition, const Array& a, const Array& b) {
    return apply(op::where, condition, a, b);
}

Array minimum(const Array& a, const Array& b) {
    return apply(op::minimum, a, b);
}

Array maximum(const Array& a, const Array& b) {
    return apply(op::maximum, a, b);
}

}  // namespace pinion
