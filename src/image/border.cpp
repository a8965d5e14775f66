#include "image/border.hpp"

#include <cmath>

#include "image/border.cl.hpp"

namespace pinion {

Scalar Boundary::sample(DType type) const {
    if (type == DType::boolean) {
        return Scalar(value > 0.5);
    }
    return Scalar(is_exact(type) ? std::nearbyint(value) : value).cast(type);
}

Defines border_defines(bool wide_index) {
    Defines defines;
    defines.add("INDEX", wide_index ? "long" : "int").add(border_cl);
    return defines;
}

}  // namespace pinion
