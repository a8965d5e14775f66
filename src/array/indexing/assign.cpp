#include "array/indexing/assign.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/graph/numbers.hpp"
#include "array/indexing/repeats.hpp"
#include "array/indexing/scatter.hpp"
#include "array/indexing/write.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/broadcast.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"

namespace pinion {
namespace {

Array fit(const Array& value, const Shape& shape) {
    return value.is_scalar() ? stretch(value, shape) : broadcast_to(value, shape);
}

void check_not_stretched(const Array& target) {
    if (target.layout().is_stretched()) {
        throw Error({"VALUE", "STRETCHED"},
                    "can't write to a stretched array, whose elements repeat: copy() it first");
    }
}

// A small array of the host's goes to the device for a pending number, rather than wait for it.
bool defers_write(const Array& target, const Array& value) {
    if (value.size() > 1) {
        return device_for_store(target, value.size(), value) != nullptr;
    }
    const bool is_on_device = target.storage().device() != nullptr;
    if (!value.storage().is_on_host()) {
        const bool may_go =
            is_on_device || target.is_deferred() || target.storage().bytes() <= most_visiting_bytes;
        return may_go && capable_device(target.type()) != nullptr;
    }
    // One element from the host needs no kernel.
    return (target.is_deferred() || (is_on_device && !is_owned(target))) &&
           capable_device(target.type()) != nullptr;
}

// `place` is a view into row-major elements of the target's shape, and `value` has its shape.
void write_view(Array& target, const Layout& place, Array value) {
    if (defers_write(target, value)) {
        target = defer_patch(target, place, value);
        return;
    }
    if (!value.storage().is_on_host() || &value.storage() == &target.storage()) {
        value = to_host(value);
    }
    make_writable(target);
    store(target.view(place), value);
}

void write_scattered(Array& target, std::vector<Index> indices, Array value) {
    if (!target.is_dense()) {
        make_writable(target);
    }
    Region region = locate(target, indices);
    indices.clear();
    // Copies that are computed now hold nothing of the target.
    const Array elements = copy(value.is_scalar() ? value : fit(value, region.shape()));
    const Array offsets = region.all_offsets() + (region.view.offset() - target.offset());
    const bool may_repeat = region.may_repeat;
    region = {elements};
    value = elements;
    evaluate(elements);
    evaluate(offsets);
    make_writable(target);
    scatter(target, offsets, elements, may_repeat);
}

// `value` has the type of `target`.
void write(Array& target, std::vector<Index> indices, Array value) {
    if (const Array* mask = whole_mask(target, indices); mask != nullptr && value.is_scalar()) {
        assign_where(target, *mask, value);
    } else if (has_index_array(indices)) {
        write_scattered(target, std::move(indices), std::move(value));
    } else if (indices.empty()) {
        value = fit(value, target.shape());
        target = (is_whole(value) ? value : copy(value)).with_mark(target.mark());
    } else {
        const Layout place =
            locate(target.view(Layout::row_major(target.shape())), indices).view.layout();
        value = fit(value, place.shape);
        if (place.size() > 0) {
            write_view(target, place, std::move(value));
        }
    }
}

void write_as(DType type, Array& target, std::vector<Index> indices, Array value) {
    check_not_stretched(target);
    value = adopt(value, type);
    if (type == target.type()) {
        const bool stays_in_doubt = target.storage().may_be_mask() && !indices.empty();
        write(target, std::move(indices), std::move(value));
        if (stays_in_doubt) {
            target.storage().set_may_be_mask(true);
        }
        return;
    }
    Array widened = cast(target, type);
    write(widened, std::move(indices), std::move(value));
    target = std::move(widened);
}

// Unlike an operand, a target keeps its width even when it has one element.
DType type_to_hold(const Array& target, const Array& value) {
    return value.is_number() ? promote_with_number(target.type(), kind_of(value.type()))
                             : promote(target.type(), value.type());
}

// Otherwise a single element of the target would adopt a scalar's width, as numbers do.
Array scalar_for(const Array& target, const Array& value) {
    const bool widens = value.is_scalar() && is_widest(target.type());
    return widens ? cast(value, type_to_hold(target, value)) : value;
}

bool has_positions(std::span<const Index> indices) {
    return std::any_of(indices.begin(), indices.end(), [](const Index& index) {
        const Array* array = std::get_if<Array>(&index);
        return array != nullptr && array->type() != DType::boolean && array->size() > 1;
    });
}

// A number for each selected element, which is the same just for the same element of `target`.
Array flat_positions(const Array& target, std::span<const Index> indices) {
    return locate(Array(target.type(), target.shape()), indices).all_offsets();
}

}  // namespace

void assign(Array& target, std::vector<Index> indices, Array value) {
    if (target.type() == DType::boolean && kind_of(value.type()) == Kind::integer &&
        !any_of(value < 0 || value > 1)) {
        value = cast(value, DType::boolean);
    }
    const DType type = type_to_hold(target, value);
    write_as(type, target, std::move(indices), std::move(value));
}

void assign_where(Array& target, const Array& mask, const Array& values) {
    check_not_stretched(target);
    target = where(mask, values, target.with_mark(Mark::none)).with_mark(target.mark());
}

void update(Array& target, std::vector<Index> indices, const Operation& operation, Array value) {
    value = scalar_for(target, value);
    const Array* mask = whole_mask(target, indices);
    if (mask != nullptr && value.is_scalar() && operation.requirement == Requirement::none) {
        // A mask with a scalar needs no list of positions.
        value = where(*mask, apply(operation, target, value), target);
        indices.clear();
    } else {
        const Array part = indices.empty() ? target : select(target, indices);
        const Array operand = value.is_scalar() ? value : fit(value, part.shape());
        value = has_positions(indices)
                    ? apply_in_turn(operation, part, operand, flat_positions(target, indices))
                    : apply(operation, part, operand);
    }
    const DType type = type_to_hold(target, value);
    write_as(type, target, std::move(indices), std::move(value));
}

}  // namespace pinion
