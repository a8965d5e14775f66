#include "tcl/core/list_patch.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/shape/views.hpp"
#include "tcl/core/array_text.hpp"

namespace pinion::tcl {
namespace {

// Offsets in an array that has no elements yet are positions in row-major order.
Region row_major_region(const Array& array, std::span<const Index> part) {
    return locate(Array(array.type(), array.shape()), part);
}

std::vector<std::int64_t> positions_in(const Region& region) {
    if (!region.offsets && region.view.size() == 1) {
        return {region.view.offset()};
    }
    const Array offsets = dense_on_host(region.all_offsets());
    const auto* const first = offsets.host_data<std::int64_t>();
    std::vector<std::int64_t> positions(first, first + offsets.size());
    for (std::int64_t& position : positions) {
        position += region.view.offset();
    }
    return positions;
}

void replace_element(Tcl_Obj* list, const Layout& layout, std::size_t axis, std::int64_t position,
                     const Obj& element) {
    const auto index =
        static_cast<std::size_t>(position / layout.strides[axis] % layout.shape[axis]);
    if (axis + 1 == layout.rank()) {
        replace_item(list, index, element);
        return;
    }
    // Lists may share their items, as `foreach` has them do, and count as one holder of each until
    // one of them is changed.
    Obj inner = items_of(list)[index];
    replace_item(list, index, inner);
    if (inner.get()->refCount > 2) {
        inner = Tcl_DuplicateObj(inner.get());
        replace_item(list, index, inner);
    }
    replace_element(inner.get(), layout, axis + 1, position, element);
}

}  // namespace

void replace_item(Tcl_Obj* list, std::size_t position, const Obj& item) {
    Tcl_Obj* const object = item.get();
    // Tcl refuses to change what has more than one holder.
    const auto holders = std::exchange(list->refCount, 1);
    const int code =
        Tcl_ListObjReplace(nullptr, list, static_cast<Tcl_Size>(position), 1, 1, &object);
    list->refCount = holders;
    if (code != TCL_OK) {
        throw std::bad_alloc();
    }
}

std::optional<std::int64_t> ListPatch::size_if_small(const Array& array,
                                                     std::span<const Index> part) {
    const std::int64_t most = array.size() / 4;
    const auto is_long = [&](const Index& index) {
        const Array* positions = std::get_if<Array>(&index);
        return positions != nullptr && positions->size() > most;
    };
    // Tcl writes a list of a list of one number as that number, which has an axis too few.
    const std::size_t rank = array.rank();
    const bool loses_axis = rank > 2 && array.extent(rank - 1) == 1 && array.extent(rank - 2) == 1;
    if (part.empty() || array.size() < least_kept_as_list || loses_axis ||
        std::any_of(part.begin(), part.end(), is_long)) {
        return std::nullopt;
    }
    const std::int64_t size = row_major_region(array, part).shape().product();
    return size > 0 && size <= most ? std::optional(size) : std::nullopt;
}

ListPatch::ListPatch(const Array& array, std::span<const Index> part)
    : layout_(Layout::row_major(array.shape())),
      positions_(positions_in(row_major_region(array, part))),
      elements_(flat(to_host(select(array, part)))) {}

std::vector<std::size_t> ListPatch::items() const {
    std::vector<std::size_t> items;
    items.reserve(positions_.size());
    for (const std::int64_t position : positions_) {
        items.push_back(static_cast<std::size_t>(position / layout_.strides[0]));
    }
    return items;
}

void ListPatch::apply(Tcl_Obj* list) const {
    for (std::size_t i = 0; i < positions_.size(); ++i) {
        const Obj element = make_array_text(layer(elements_, 0, static_cast<std::int64_t>(i)));
        replace_element(list, layout_, 0, positions_[i], element);
    }
}

}  // namespace pinion::tcl
