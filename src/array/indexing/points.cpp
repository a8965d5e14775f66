#include "array/indexing/points.hpp"

#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "base/scope_exit.hpp"

namespace pinion {
namespace {

Index merged_index(const Shape& shape, std::span<const Array> positions) {
    if (positions.size() > shape.size()) {
        throw Error({"VALUE", "INDEX"}, "too many indices: the array has shape {}",
                    describe(shape));
    }
    Array index = resolve_indices(positions[0], 0, shape[0]);
    for (std::size_t axis = 1; axis < positions.size(); ++axis) {
        index = index * shape[axis] + resolve_indices(positions[axis], axis, shape[axis]);
    }
    return index.is_scalar() ? Index(index.item().as<std::int64_t>()) : Index(index);
}

Array with_merged_axes(const Array& array, std::size_t count) {
    Shape shape = array.shape();
    for (; count > 1; --count) {
        shape[1] *= shape[0];
        shape.erase(0);
    }
    return reshape(array, shape).with_channels(array.has_channels() && shape.size() > 1);
}

}  // namespace

Array select_points(const Array& array, std::span<const Array> positions) {
    const std::array index{merged_index(array.shape(), positions)};
    return select(with_merged_axes(array, positions.size()), index);
}

void change_points(Array& target, std::span<const Array> positions,
                   const std::function<void(Array& merged, Index index)>& change) {
    const Shape shape = target.shape();
    const Mark mark = target.mark();
    Index index = merged_index(shape, positions);
    target = with_merged_axes(target, positions.size());
    const ScopeExit restore([&] { target = reshape(target, shape).with_mark(mark); });
    change(target, std::move(index));
}

}  // namespace pinion
