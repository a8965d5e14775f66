#include "image/samples.hpp"

#include <algorithm>
#include <cmath>

#include "array/device/macros.cl.hpp"
#include "array/operations/elementwise.hpp"
#include "array/operations/precision.hpp"
#include "base/error.hpp"
#include "image/image.hpp"
#include "image/sample_lanes.cl.hpp"

namespace pinion {

DType result_type_for(const Array& image, std::optional<DType> type) {
    if (type && is_complex(*type)) {
        throw Error({"VALUE", "TYPE"}, "an image cannot be {}", name_of(*type));
    }
    return type.value_or(image.type());
}

DType computing_type(const Array& image, DType result) {
    return promote(working_type(image.type()), working_type(result));
}

Array round_to(const Array& values, DType type) {
    if (type != DType::boolean || values.type() == type) {
        return saturate(values, type);
    }
    return is_exact(values.type()) ? values > 0 : values > 0.5;
}

Defines sample_defines(DType in, DType real, DType out, std::size_t width) {
    Defines defines;
    defines.add("IN", opencl_name(in))
        .add("OUT", opencl_name(out))
        .add("REAL", opencl_name(real))
        .add("LITERAL(x)", real == DType::float32 ? "x##f" : "x")
        .add("WIDTH", static_cast<long long>(width))
        .add("OUT_IS_REAL", is_exact(out) ? 0 : 1);
    if (size_of(out) <= 2 && real == DType::float32) {
        const auto greatest = full_scale(out).as<std::int64_t>();
        defines.add("OUT_MIN", is_signed(out) ? -greatest - 1 : 0).add("OUT_MAX", greatest);
    }
    defines.add(macros_cl).add(sample_lanes_cl);
    return defines;
}

double factor_for_squares(double size, DType real) {
    constexpr int most_ordinary_exponent = 30;
    if (size == 0 || !std::isfinite(size) || std::abs(std::ilogb(size)) <= most_ordinary_exponent) {
        return 1;
    }
    const int most_exponent = limits_of(real).most_exponent;
    return std::ldexp(1.0, std::clamp(-std::ilogb(size), -most_exponent, most_exponent));
}

Array upturned(const Array& samples) {
    return is_exact(samples.type()) ? apply(op::bit_not, samples) : -samples;
}

}  // namespace pinion
