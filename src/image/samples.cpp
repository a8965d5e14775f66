#include "image/samples.hpp"

#include "array/elementwise.hpp"
#include "base/error.hpp"

namespace pinion {

DType result_type_for(const Array& image, std::optional<DType> type) {
    if (type && is_complex(*type)) {
        throw Error({"VALUE", "TYPE"}, "an image cannot be {}", name_of(*type));
    }
    return type.value_or(image.type());
}

Array round_to(const Array& values, DType type) {
    if (type != DType::boolean || values.type() == type) {
        return saturate(values, type);
    }
    return is_exact(values.type()) ? values > 0 : values > 0.5;
}

}  // namespace pinion
