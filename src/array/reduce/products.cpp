#include "array/reduce/products.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/views.hpp"

namespace pinion {
namespace {

// A product that keeps its exponent apart, and so has no limit of range.
template <class T>
class WideProduct {
public:
    void multiply(T factor) {
        const T part = take_exponent(factor);
        mantissa_ = take_exponent(mantissa_ * part);
    }

    T value() const {
        constexpr std::int64_t beyond_any_real = 1 << 16;
        return shifted(mantissa_,
                       static_cast<int>(std::clamp(exponent_, -beyond_any_real, beyond_any_real)));
    }

private:
    static T shifted(T value, int exponent) {
        if constexpr (std::is_floating_point_v<T>) {
            return std::ldexp(value, exponent);
        } else {
            return {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
        }
    }

    T take_exponent(T value) {
        const double size = std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
        const int exponent = size > 0 && std::isfinite(size) ? std::ilogb(size) : 0;
        exponent_ += exponent;
        return shifted(value, -exponent);
    }

    T mantissa_ = 1;
    std::int64_t exponent_ = 0;
};

template <class T>
Array wide_products(const Array& array, const Axes& axes, const Shape& shape) {
    Axes order;
    for (const std::int64_t axis : all_axes(array.rank())) {
        if (!axes.contains(axis)) {
            order.push_back(axis);
        }
    }
    for (const std::int64_t axis : axes) {
        order.push_back(axis);
    }
    const Array rows = dense_on_host(cast(permute(array, order), dtype_of<T>()));
    const std::int64_t length = reduced_count(array.shape(), axes);
    Array result(dtype_of<T>(), shape);
    const T* factor = rows.host_data<T>();
    std::generate_n(result.writable_host_data<T>(), result.size(), [&] {
        WideProduct<T> product;
        for (std::int64_t i = 0; i < length; ++i) {
            product.multiply(*factor++);
        }
        return product.value();
    });
    return result;
}

}  // namespace

Array product_of(const Array& array, const Axes& axes) {
    Array product = reduce(Reduction::product, array, axes);
    if (is_exact(array.type())) {
        return product;
    }
    const RealLimits limits = limits_of(array.type());
    const Array size = apply(op::abs, product);
    const Array is_normal = size >= limits.least_normal && size <= limits.greatest;
    if (!any_of(!is_normal)) {
        return product;
    }
    // The logarithms tell where 0, Inf or NaN is right, which spares the host the usual cases.
    const Array exponent = reduce(Reduction::sum, apply(op::log2, apply(op::abs, array)), axes);
    const double far = 2 * limits.most_exponent;
    const Array is_right = is_normal || (size == 0 && exponent < -far) ||
                           (size > limits.greatest && exponent > far) ||
                           (apply(op::is_nan, size) && apply(op::is_nan, exponent));
    if (!any_of(!is_right)) {
        return product;
    }
    const auto multiply =
        is_complex(array.type()) ? wide_products<std::complex<double>> : wide_products<double>;
    const Array wide = multiply(array, resolve_axes(axes, array.rank()), product.shape());
    return where(is_right, product, cast(wide, array.type())).with_mark(product.mark());
}

}  // namespace pinion
