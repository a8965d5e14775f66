#include "array/indexing/assign.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/node.hpp"
#include "array/graph/usage.hpp"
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

bool is_owned(const Array& target, const Usage& usage) {
    return usage.is_private && target.storage().holders() == 1 + usage.references;
}

// Copies to `fresh` all of `old` that lies outside the box that `indices` select, a slab at a time.
void copy_frame(Array fresh, Array old, std::span<const Index> indices) {
    const Layout inside = locate(fresh, indices).view.layout();
    const Strides strides = fresh.strides();
    std::size_t box_axis = 0;
    for (std::size_t axis = 0; axis < fresh.rank(); ++axis) {
        const std::int64_t extent = fresh.extent(axis);
        const std::int64_t before = inside.offset / strides[axis] % extent;
        const bool is_single =
            axis < indices.size() && std::holds_alternative<std::int64_t>(indices[axis]);
        const std::int64_t count = is_single ? 1 : inside.shape[box_axis++];
        const std::int64_t after = extent - before - count;
        if (before == 1 && after == 1) {
            store(narrow(fresh, axis, 0, 2, extent - 1), narrow(old, axis, 0, 2, extent - 1));
        } else {
            store(narrow(fresh, axis, 0, before), narrow(old, axis, 0, before));
            store(narrow(fresh, axis, before + count, after),
                  narrow(old, axis, before + count, after));
        }
        fresh = narrow(fresh, axis, before, count);
        old = narrow(old, axis, before, count);
    }
}

bool is_box(std::span<const Index> indices) {
    return std::all_of(indices.begin(), indices.end(), [](const Index& index) {
        const Slice* slice = std::get_if<Slice>(&index);
        return slice == nullptr || slice->step == 1;
    });
}

bool changes_most(const Array& target, std::span<const Index> indices, const Array& value) {
    return 2 * value.size() >= target.size() && is_box(indices);
}

// The target's elements in new storage, with `value` in the selected part.
Array rebuilt(const Array& target, std::span<const Index> indices, const Array& value,
              Waiting waiting = {}) {
    if (!changes_most(target, indices, value)) {
        Array fresh = copy(target);
        store(locate(fresh, indices).view, value);
        return fresh;
    }
    // Write the part once, instead of copying it first.
    Array fresh = Array(target.type(), target.shape()).with_mark(target.mark());
    if (Device* device = choose_device(target.size(), target.type(), {&target, &value})) {
        fresh.writable_buffer(*device);
    }
    store(locate(fresh, indices).view, value, waiting);
    copy_frame(fresh, target, indices);
    return fresh;
}

void compute(Waiting waiting) {
    const Reason reason(overwrites_its_operand);
    evaluate(waiting);
}

bool has_work_of_shape(Waiting waiting, const Shape& shape) {
    return std::any_of(waiting.begin(), waiting.end(), [&](const Array& array) {
        return array.is_deferred() && array.storage().node()->shape == shape;
    });
}

// Whether writing `value` to `part` is sure to take new storage, even after `waiting` is computed.
bool must_rebuild(const Array& target, const Layout& part, const Array& value, Waiting waiting) {
    reclaim();
    Usage usage = usage_of(target.storage(), value, part);
    for (const Array& array : waiting) {
        usage.references += usage_of(target.storage(), array, part).references;
    }
    return usage.is_private &&
           (usage.overlaps || target.storage().holders() > 1 + usage.references);
}

// `value` has the type of `target`, and the shape of `part`, the layout that `indices` select.
void write_view(Array& target, std::span<const Index> indices, const Layout& part, Array value,
                Waiting waiting) {
    const bool may_merge = has_work_of_shape(waiting, part.shape) && !target.is_deferred() &&
                           !indices.empty() && changes_most(target, indices, value);
    if (may_merge && must_rebuild(target, part, value, waiting)) {
        Array fresh = rebuilt(target, indices, value, waiting);
        compute(waiting);
        target = std::move(fresh);
        return;
    }
    compute(waiting);
    evaluate(target);
    Usage usage = usage_of(target.storage(), value, part);
    if (!is_owned(target, usage) && target.bytes() >= least_bytes_to_reclaim) {
        reclaim();
        usage = usage_of(target.storage(), value, part);
    }
    if (is_owned(target, usage) && !usage.overlaps) {
        store(target.view(part), value);
    } else if (is_owned(target, usage) && 2 * value.size() < target.size()) {
        value = copy(value);
        evaluate(value);
        store(target.view(part), value);
    } else if (indices.empty()) {
        value = copy(value).with_mark(target.mark());
        evaluate(value);
        target = value;
    } else {
        target = rebuilt(target, indices, value);
    }
}

void write_scattered(Array& target, std::vector<Index> indices, const Array& value) {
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
    evaluate(elements);
    evaluate(offsets);
    make_writable(target);
    scatter(target, offsets, elements, may_repeat);
}

// `value` has the type of `target`.
void write(Array& target, std::vector<Index> indices, Array value, Waiting waiting) {
    if (const Array* mask = whole_mask(target, indices); mask != nullptr && value.is_scalar()) {
        value = where(*mask, value, target);
        indices.clear();
    }
    if (has_index_array(indices)) {
        compute(waiting);
        write_scattered(target, std::move(indices), value);
        return;
    }
    const Layout part = indices.empty() ? target.layout() : locate(target, indices).view.layout();
    value = fit(value, part.shape);
    if (part.size() > 0) {
        write_view(target, indices, part, std::move(value), waiting);
    }
}

void write_as(DType type, Array& target, std::vector<Index> indices, Array value, Waiting waiting) {
    if (target.layout().is_stretched()) {
        throw Error({"VALUE", "STRETCHED"},
                    "can't write to a stretched array, whose elements repeat: copy() it first");
    }
    value = adopt(value, type);
    if (type == target.type()) {
        const bool may_be_mask = target.storage().may_be_mask();
        write(target, std::move(indices), std::move(value), waiting);
        target.storage().set_may_be_mask(may_be_mask);
        return;
    }
    Array widened = cast(target, type);
    write(widened, std::move(indices), std::move(value), waiting);
    evaluate(widened);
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

void assign(Array& target, std::vector<Index> indices, Array value, Waiting waiting) {
    if (target.type() == DType::boolean && kind_of(value.type()) == Kind::integer &&
        !any_of(value < 0 || value > 1)) {
        value = cast(value, DType::boolean);
    }
    const DType type = type_to_hold(target, value);
    write_as(type, target, std::move(indices), std::move(value), waiting);
}

bool can_defer_update(const Array& target, const Operation& operation) {
    return !target.storage().is_on_host() && !target.is_scalar() && target.is_dense() &&
           target.size() == target.storage().count() && operation.requirement == Requirement::none;
}

Array updated(const Array& target, const Operation& operation, const Array& value) {
    const Array operand = value.is_scalar() ? value : fit(value, target.shape());
    const Array result = apply(operation, target, scalar_for(target, operand));
    return adopt(result, type_to_hold(target, result)).with_mark(target.mark());
}

void update(Array& target, std::vector<Index> indices, const Operation& operation, Array value,
            Waiting waiting) {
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
    write_as(type, target, std::move(indices), std::move(value), waiting);
}

}  // namespace pinion
