#include "array/routine/sweeps.hpp"

#include <algorithm>

#include "array/operations/table.hpp"
#include "array/routine/views.hpp"

namespace pinion::routine {
namespace {

// Starting a sweep takes as long as a hundred elements.
constexpr std::int64_t most_swept_rows = 1024;

// Each work-item of a device has its own, and a GPU reserves that for all that it can run.
constexpr std::int64_t most_local_bytes = std::int64_t{1} << 15;

// An index for each axis, and `none` for the axis that a sweep runs along.
using Indices = std::vector<Register>;

struct Walk {
    Register position;
    Register stride = none;
};

Walk walk_of(Builder& builder, const View& view, const Indices& indices) {
    Walk walk{builder.add(view.fixed, view.start)};
    for (std::size_t axis = 0; axis < indices.size(); ++axis) {
        if (indices[axis] == none) {
            walk.stride = view.strides[axis];
        } else {
            walk.position =
                builder.add(walk.position, builder.multiply(indices[axis], view.strides[axis]));
        }
    }
    return walk;
}

Register element_of_view(Builder& builder, const View& view, const Indices& indices) {
    const Walk walk = walk_of(builder, view, indices);
    if (view.buffer != none) {
        builder.touch(view.buffer, false, view.reaches);
        return builder.load(view.buffer, walk.position, walk.stride);
    }
    return walk.stride == none
               ? walk.position
               : builder.add(walk.position, builder.multiply(builder.lane(), walk.stride));
}

Register element(Builder& builder, const Term& term, const Indices& indices) {
    std::array<Register, max_arity> operands{none, none, none};
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
        operands[i] = element(builder, term.operands[i], indices);
    }
    switch (term.form) {
        case Term::Form::uniform:
            return term.value;
        case Term::Form::view:
            return element_of_view(builder, term.view, indices);
        case Term::Form::gather:
            return element_of_view(builder, term.view, {operands[0]});
        case Term::Form::cast:
            return builder.cast(operands[0], term.type);
        case Term::Form::draw:
            return builder.draw(term.draw, term.type, operands[0], operands[1], operands[2]);
        default:
            return builder.apply(*term.operation, operands[0], operands[1], operands[2]);
    }
}

// Each product is checked before the next is taken, so that none can overflow.
void limit_work(Builder& builder, const Extents& shape, std::size_t swept) {
    if (!builder.is_serial()) {
        return;
    }
    const Failure too_large = failing_with(
        unsupported(fmt::format("works on large arrays: more than {} elements or {} rows at a time",
                                most_swept_elements, most_swept_rows)));
    Register size = builder.integer(1);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis != swept) {
            size = builder.multiply(size, shape[axis]);
            builder.require(builder.apply(op::less_equal, size, builder.integer(most_swept_rows)),
                            too_large);
        }
    }
    builder.require(builder.apply(op::less_equal, builder.multiply(size, shape[swept]),
                                  builder.integer(most_swept_elements)),
                    too_large);
}

// Writes loops over the axes from `indices.size()` on, but for the swept one.
void for_each_row(Builder& builder, const Extents& shape, std::size_t swept,
                  const std::function<void(const Indices&)>& row, Indices indices = {}) {
    const std::size_t axis = indices.size();
    if (axis == shape.size()) {
        row(indices);
        return;
    }
    const Register zero = builder.integer(0);
    const Register one = builder.integer(1);
    if (axis == swept || shape[axis] == one) {
        indices.push_back(axis == swept ? none : zero);
        for_each_row(builder, shape, swept, row, std::move(indices));
        return;
    }
    const Register index = indices.emplace_back(builder.variable(DType::int64));
    const Label top = builder.new_label();
    const Label end = builder.new_label();
    builder.move(index, zero);
    builder.note_loop(Instruction::Form::rows, {one, shape[axis], one}, end);
    builder.label(top);
    builder.jump_unless(builder.apply(op::less, index, shape[axis]), end);
    for_each_row(builder, shape, swept, row, std::move(indices));
    builder.move(index, builder.add(index, one));
    builder.jump(top);
    builder.label(end);
}

// Two such views have each element at the same index, or else have none in common.
bool are_in_step(const View& a, const View& b) {
    return a.start == b.start && a.strides == b.strides &&
           std::ranges::equal(a.reaches, b.reaches, {}, &Reach::is_position, &Reach::is_position);
}

// Whether storing the term at `place` could change an element before it has been read.
bool overlaps(const Term& term, const View& place) {
    if (term.view.buffer == place.buffer &&
        (term.form == Term::Form::gather || !are_in_step(term.view, place))) {
        return true;
    }
    return std::ranges::any_of(term.operands,
                               [&](const Term& operand) { return overlaps(operand, place); });
}

Register start_total(Builder& builder, const Fold& fold) {
    const Register total = builder.variable(fold.identity.type());
    builder.move(total, builder.constant(fold.identity));
    return total;
}

Register fold_row(Builder& builder, const Fold& fold, const Term& term, const Indices& indices,
                  std::size_t swept) {
    const Register total = start_total(builder, fold);
    builder.begin_sweep(term.shape[swept]);
    builder.fold(fold.operation, total, element(builder, term, indices));
    builder.end_sweep();
    return total;
}

void check_local_memory(Builder& builder) {
    std::int64_t bytes = 0;
    for (const Buffer& buffer : builder.routine().buffers) {
        bytes += buffer.capacity * static_cast<std::int64_t>(size_of(buffer.type));
    }
    if (bytes > most_local_bytes) {
        throw Error({"LIMIT", "SIZE"}, "the arrays that one pass makes may take {} bytes in all",
                    most_local_bytes);
    }
}

}  // namespace

Term settled(Builder& builder, Term term) {
    if (!term.is_scalar()) {
        return term;
    }
    Term single = term_of(builder, element(builder, term, {}));
    single.is_firm = term.is_firm;
    return single;
}

BufferId add_scratch(Builder& builder, DType type, Extents& shape) {
    std::int64_t capacity = 1;
    for (Register& extent : shape) {
        if (!builder.is_serial() && !builder.is_invariant(extent)) {
            throw unsupported("makes an array whose size is not the same in every pass");
        }
        extent = builder.is_serial() ? extent : builder.pinned(extent);
        const std::int64_t most = builder.life_of(extent) == Life::constant
                                      ? builder.value_of(extent).as<std::int64_t>()
                                      : most_swept_elements;
        capacity = std::min(capacity * std::clamp<std::int64_t>(most, 1, most_swept_elements),
                            most_swept_elements);
    }
    const BufferId id = builder.add_buffer({Buffer::Role::scratch, type, capacity});
    if (!builder.is_serial()) {
        check_local_memory(builder);
    }
    return id;
}

Term detached(Builder& builder, Term term) {
    if (term.is_scalar()) {
        term.value = builder.snapshot(term.value);
        return term;
    }
    Sort sort = term;
    const BufferId buffer = add_scratch(builder, sort.type, sort.shape);
    for (Register& extent : sort.shape) {
        extent = builder.life_of(extent) == Life::variable ? builder.snapshot(extent) : extent;
    }
    term.shape = sort.shape;
    Term place = whole(builder, buffer, sort);
    commit(builder, prepare_write(builder, place, std::move(term)));
    return place;
}

Term stored(Builder& builder, Term term) {
    const bool is_stored = term.form == Term::Form::view && term.view.buffer != none;
    return is_stored ? std::move(term) : detached(builder, std::move(term));
}

Write prepare_write(Builder& builder, Term place, Term value) {
    value = fit(builder, std::move(value), place.shape);
    if (!place.is_scalar()) {
        limit_work(builder, place.shape, place.rank() - 1);
        if (overlaps(value, place.view)) {
            value = detached(builder, std::move(value));
        }
    }
    return {std::move(place), std::move(value)};
}

void commit(Builder& builder, const Write& write) {
    const View& view = write.place.view;
    const Extents& shape = write.place.shape;
    builder.touch(view.buffer, true, view.reaches);
    for_each_row(builder, shape, shape.size() - 1, [&](const Indices& indices) {
        if (!shape.empty()) {
            builder.begin_sweep(shape.back());
        }
        const Register value = element(builder, write.value, indices);
        const Walk walk = walk_of(builder, view, indices);
        builder.store(view.buffer, walk.position, walk.stride, value);
        if (!shape.empty()) {
            builder.end_sweep();
        }
    });
}

void require_elements(Builder& builder, Register count, std::string_view result) {
    builder.require(builder.apply(op::greater, count, builder.integer(0)),
                    failing_with(Error({"VALUE", "EMPTY"}, "an empty array has no {}", result)));
}

Term reduce(Builder& builder, Reduction reduction, const Term& term, std::size_t axis) {
    if (term.rank() == 1) {
        return reduce_all(builder, reduction, term);
    }
    const Fold fold = fold_for(reduction, term.type);
    const Term values = cast(builder, term, fold.identity.type());
    const bool has_channels = term.mark == Mark::channels && axis + 1 < term.rank();
    Sort sort{values.type, term.shape, has_channels ? Mark::channels : Mark::none};
    sort.shape.erase(sort.shape.begin() + static_cast<std::ptrdiff_t>(axis));
    const BufferId buffer = add_scratch(builder, sort.type, sort.shape);
    Term result = whole(builder, buffer, sort);
    const View totals = insert_axis(builder, result, axis).view;

    limit_work(builder, term.shape, axis);
    for_each_row(builder, term.shape, axis, [&](const Indices& indices) {
        const Register total = fold_row(builder, fold, values, indices, axis);
        builder.store(buffer, walk_of(builder, totals, indices).position, none, total);
    });
    return result;
}

Term reduce_all(Builder& builder, Reduction reduction, const Term& term) {
    const Fold fold = fold_for(reduction, term.type);
    Term values = cast(builder, term, fold.identity.type());
    if (values.is_scalar()) {
        return values;
    }
    const std::size_t swept = values.rank() - 1;
    limit_work(builder, values.shape, swept);
    if (swept == 0) {
        return term_of(builder, fold_row(builder, fold, values, {none}, swept));
    }
    const Register total = start_total(builder, fold);
    for_each_row(builder, values.shape, swept, [&](const Indices& indices) {
        const Register row = fold_row(builder, fold, values, indices, swept);
        builder.move(total, builder.apply(fold.operation, total, row));
    });
    return term_of(builder, total);
}

}  // namespace pinion::routine
