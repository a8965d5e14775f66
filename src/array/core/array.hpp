#pragma once

#include "array/core/layout.hpp"
#include "array/core/scalar.hpp"
#include "array/core/storage.hpp"

namespace pinion {

/// What an array is, where its shape does not tell. A shape may depend on the data, as when a mask
/// selects one row, and the meaning of a statement must not.
enum class Mark : std::uint8_t {
    none,
    /// An image whose last axis holds channels.
    channels,
    /// The same, and the last of several channels is their opacity.
    alpha,
    /// A single value, as opposed to a vector that has one element.
    scalar,
    /// A transposed vector, as opposed to a matrix that has one row.
    row,
};

/// An n-d array: a view of shared storage, cheap to copy. It is a value. Only the code that made
/// an array, or that has called `make_writable` on it, may change its elements.
///
/// The rank is 1 to `max_rank`; a scalar has shape {1}.
class Array {
public:
    /// Row-major, with elements that the caller must set, on the host or on a device.
    Array(DType type, const Shape& shape);

    Array(Ref<Storage> storage, const Layout& layout, Mark mark = Mark::none)
        : storage_(std::move(storage)), layout_(layout), mark_(mark) {}

    explicit Array(const Scalar& value);

    /// A plain number, so that `a * 2.5` means in C++ what it means in `vexpr`.
    template <class T>
    requires std::is_arithmetic_v<T> Array(T number) : Array(Scalar(number).widened()) {}

    DType type() const { return storage_->type(); }
    const Layout& layout() const { return layout_; }
    const Shape& shape() const { return layout_.shape; }
    const Strides& strides() const { return layout_.strides; }
    std::int64_t offset() const { return layout_.offset; }
    std::size_t rank() const { return layout_.rank(); }
    std::int64_t extent(std::size_t axis) const { return layout_.shape[axis]; }
    std::int64_t size() const { return layout_.size(); }
    std::size_t bytes() const { return static_cast<std::size_t>(size()) * size_of(type()); }
    bool is_dense() const { return layout_.is_dense(); }

    Mark mark() const { return mark_; }
    Array with_mark(Mark mark) const { return {storage_, layout_, mark}; }
    bool is_scalar() const { return mark_ == Mark::scalar; }
    bool is_row() const { return mark_ == Mark::row; }

    /// A scalar of one of VecTcl's types is a plain number: it adopts the width of other operands.
    bool is_number() const { return is_scalar() && is_widest(type()); }

    bool has_channels() const { return mark_ == Mark::channels || mark_ == Mark::alpha; }
    /// Channels that stay keep their alpha.
    Array with_channels(bool marked) const;
    /// Says whether the last channel is alpha. That changes nothing unless there are several.
    Array with_alpha(bool marked) const;
    /// With channels if `other` has them, and with its alpha if they are as many.
    Array with_channels_of(const Array& other) const;

    Storage& storage() const { return *storage_; }
    bool is_deferred() const { return storage_->node() != nullptr; }
    /// Whether its elements have yet to be set.
    bool is_new() const {
        return !storage_->is_on_host() && storage_->device() == nullptr && !is_deferred();
    }
    /// Whether this is its storage's only holder, so that writing changes no other array.
    bool is_unique() const { return storage_->holders() == 1; }

    /// Another view of the same storage. Its channels keep their alpha if their axis is as it was.
    Array view(const Layout& layout, bool has_channels = false) const {
        return {storage_, layout, has_channels ? mark_of_channels(layout) : Mark::none};
    }

    /// The first element on the host; the others lie by `strides()`. This brings the whole storage
    /// there: prefer `dense_on_host` for what may be a small view of a large array.
    const std::byte* host_bytes() const { return first(storage_->host(Access::read)); }
    std::byte* writable_host_bytes() const { return first(storage_->host(write_access())); }

    template <class T>
    const T* host_data() const {
        return reinterpret_cast<const T*>(host_bytes());
    }
    template <class T>
    T* writable_host_data() const {
        return reinterpret_cast<T*>(writable_host_bytes());
    }

    /// The whole storage on `device`. Elements lie by `offset()` and `strides()`.
    cl_mem buffer(Device& device) const { return storage_->buffer(device, Access::read); }
    cl_mem writable_buffer(Device& device) const {
        return storage_->buffer(device, write_access());
    }

    /// Those buffers as kernel arguments, with their traffic counted for `pinion::profile`.
    KernelArg input(Device& device) const { return {buffer(device), bytes()}; }
    KernelArg output(Device& device) const { return {writable_buffer(device), bytes()}; }

    /// The first element. The array must not be empty.
    Scalar item() const { return storage_->read(offset()); }

private:
    Mark mark_of_channels(const Layout& layout) const;

    std::byte* first(std::byte* start) const {
        return start + offset() * static_cast<std::int64_t>(size_of(type()));
    }

    // A new array is current nowhere, so there is nothing to bring.
    Access write_access() const { return is_new() ? Access::replace : Access::update; }

    Ref<Storage> storage_;
    Layout layout_;
    Mark mark_ = Mark::none;
};

/// Whether the array is all of its storage, in row-major order.
inline bool is_whole(const Array& array) {
    return array.is_dense() && array.offset() == 0 && array.size() == array.storage().count();
}

/// The axes of an array but for its channels.
inline std::size_t spatial_rank(const Array& array) {
    return array.rank() - (array.has_channels() ? 1 : 0);
}

inline bool has_alpha(const Array& array) {
    return array.mark() == Mark::alpha;
}

inline std::int64_t channel_count(const Array& array) {
    return array.has_channels() ? array.shape().back() : 1;
}

}  // namespace pinion
