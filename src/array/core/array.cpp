#include "array/core/array.hpp"

namespace pinion {

Array::Array(DType type, const Shape& shape)
    : storage_(make_ref<Storage>(type, checked_size(shape))), layout_(Layout::row_major(shape)) {}

Array::Array(const Scalar& value)
    : storage_(make_ref<Storage>(value.type(), 1)), layout_{{1}, {1}, 0}, mark_(Mark::scalar) {
    std::memcpy(storage_->host(Access::replace), value.data(), size_of(value.type()));
}

}  // namespace pinion
