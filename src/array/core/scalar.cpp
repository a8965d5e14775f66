#include "array/core/scalar.hpp"

#include "array/core/dispatch.hpp"
#include "array/host/map.hpp"

namespace pinion {

Scalar Scalar::complex(double real, double imaginary) {
    const std::array<double, 2> parts{real, imaginary};
    return {DType::complex128, parts.data()};
}

Scalar Scalar::cast(DType type) const {
    Scalar result(type);
    const void* const operand = data();
    cast_loop(type_, type)(result.data(), &operand, 1);
    return result;
}

Scalar Scalar::widened() const {
    if (is_exact(type_)) {
        return fits(DType::int64) ? cast(DType::int64) : *this;
    }
    return cast(is_complex(type_) ? DType::complex128 : DType::float64);
}

bool Scalar::fits(DType type) const {
    return dispatch(type, [&]<class T>() {
        if constexpr (IntegerElement<T>) {
            return type_ == DType::uint64 ? std::in_range<T>(as<std::uint64_t>())
                                          : std::in_range<T>(as<std::int64_t>());
        } else {
            return false;
        }
    });
}

double Scalar::imaginary() const {
    return as<std::complex<double>>().imag();
}

}  // namespace pinion
