#include "array/core/array.hpp"

namespace pinion {

Array::Array(DType type, const Shape& shape)
    : storage_(make_ref<Storage>(type, checked_size(shape))), layout_(Layout::row_major(shape)) {}

Array::Array(const Scalar& value)
    : storage_(make_ref<Storage>(value.type(), 1)), layout_{{1}, {1}, 0}, mark_(Mark::scalar) {
    std::memcpy(storage_->host(Access::replace), value.data(), size_of(value.type()));
}

Array Array::with_channels(bool marked) const {
    return marked == has_channels() ? *this : with_mark(marked ? Mark::channels : Mark::none);
}

Array Array::with_alpha(bool marked) const {
    return channel_count(*this) < 2 ? *this : with_mark(marked ? Mark::alpha : Mark::channels);
}

Array Array::with_channels_of(const Array& other) const {
    return with_channels(other.has_channels())
        .with_alpha(has_alpha(other) && shape().back() == other.shape().back());
}

Mark Array::mark_of_channels(const Layout& layout) const {
    const bool is_intact = layout.shape.back() == shape().back() &&
                           (layout.strides.back() == strides().back() || size() == 0);
    return has_alpha(*this) && is_intact ? Mark::alpha : Mark::channels;
}

}  // namespace pinion
