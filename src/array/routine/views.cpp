#include "array/routine/views.hpp"

#include <algorithm>
#include <numeric>

#include "array/indexing/index.hpp"
#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"

namespace pinion::routine {
namespace {

template <class Item>
auto place_in(std::vector<Item>& items, std::size_t place) {
    return items.begin() + static_cast<std::ptrdiff_t>(place);
}

// The vector that a gather reads does not follow the term's axes.
void for_each_view(Term& term, const std::function<void(View&)>& change) {
    if (term.form == Term::Form::view) {
        change(term.view);
    }
    for (Term& operand : term.operands) {
        for_each_view(operand, change);
    }
}

void erase_axis(Term& term, std::size_t axis) {
    for_each_view(term, [&](View& view) {
        view.strides.erase(place_in(view.strides, axis));
        view.whole_axes.erase(place_in(view.whole_axes, axis));
    });
    term.shape.erase(place_in(term.shape, axis));
}

// The axis has extent 1.
void stretch_axis(Builder& builder, Term& term, std::size_t axis, Register extent) {
    for_each_view(term, [&](View& view) {
        view.strides[axis] = builder.integer(0);
        view.whole_axes[axis] = none;
    });
    term.shape[axis] = extent;
}

bool is_one(Builder& builder, Register extent) {
    return builder.expecting(extent, 1) == builder.integer(1);
}

void note_reach(View& view, std::size_t axis, Register first, Register last, bool is_position) {
    if (const std::uint32_t own = std::exchange(view.whole_axes[axis], none); own != none) {
        view.reaches[own] = {view.reaches[own].extent, first, last, is_position};
    }
}

// `number` is the axis as the script counts it.
void take_position(Builder& builder, Term& term, std::size_t axis, std::size_t number,
                   const Term& index) {
    if (index.type == DType::boolean) {
        throw unsupported("indexes by a mask");
    }
    const Register given = integer_of(builder, index);
    const auto error = [number](const Failure::Details& details) {
        return index_error(details[0], number, details[1]);
    };
    const Register position =
        builder.index(given, term.shape[axis], {error, {given, term.shape[axis]}});
    for_each_view(term, [&](View& view) {
        // Only a position along a whole axis is sure to leave the rest of the array apart.
        Register& offset = view.whole_axes[axis] != none ? view.fixed : view.start;
        offset = builder.add(offset, builder.multiply(position, view.strides[axis]));
        note_reach(view, axis, given, given, true);
    });
    erase_axis(term, axis);
}

Register resolve_end(Builder& builder, const SliceEnd& end, Register least, Register greatest,
                     std::size_t number, Register extent) {
    const Register position = end.is_from_back ? builder.add(end.position, extent) : end.position;
    const auto error = [number, is_from_back = end.is_from_back](const Failure::Details& details) {
        return bound_error({details[0], is_from_back}, number, details[1]);
    };
    const Failure failure{error, {end.position, extent}};
    builder.require(builder.apply(op::greater_equal, position, least), failure);
    builder.require(builder.apply(op::less_equal, position, greatest), failure);
    return position;
}

void take_slice(Builder& builder, Term& term, std::size_t axis, std::size_t number,
                const SliceTerm& slice) {
    const Register zero = builder.integer(0);
    const Register one = builder.integer(1);
    if (!slice.start && !slice.stop && slice.step == one) {
        return;
    }
    builder.require(builder.apply(op::not_equal, slice.step, zero),
                    failing_with(zero_step_error()));
    const Register extent = term.shape[axis];
    const Register end = builder.subtract(extent, one);
    const Register first =
        slice.start ? resolve_end(builder, *slice.start, zero, extent, number, extent) : zero;
    const Register last =
        slice.stop ? resolve_end(builder, *slice.stop, builder.integer(-1), end, number, extent)
                   : end;
    const Register is_positive = builder.apply(op::greater, slice.step, zero);
    const bool goes_up = !builder.is_invariant(is_positive) || builder.holds(is_positive);
    if (goes_up) {
        builder.require(
            is_positive,
            failing_with(unsupported("has a slice whose step changes, and is negative")));
    }
    // No axis is longer, and a longer step could overflow.
    const Register stride = builder.apply(op::minimum, builder.apply(op::abs, slice.step),
                                          builder.integer(std::int64_t{1} << 60));
    const Register span = builder.add(builder.subtract(last, first), stride);
    const Register count = stride == one ? span : builder.apply(op::divide, span, stride);
    if (stride != one || first != zero) {
        term.shape[axis] = builder.apply(op::maximum, count, zero);
    } else if (slice.stop) {
        term.shape[axis] = count;
    }
    for_each_view(term, [&](View& view) {
        Register& along = view.strides[axis];
        view.start = builder.add(view.start, builder.multiply(goes_up ? first : last, along));
        along = builder.multiply(slice.step, along);
        note_reach(view, axis, first, last, false);
    });
}

Term gather(Builder& builder, Term vector, const Term& index, std::size_t number) {
    if (index.type == DType::boolean) {
        throw unsupported("indexes by a mask");
    }
    if (kind_of(index.type) != Kind::integer || index.type == DType::uint64) {
        throw unsupported(fmt::format("indexes by {} values", name_of(index.type)));
    }
    const Term wide = cast(builder, index, DType::int64);
    const Register extent = vector.shape[0];
    const Register least = reduce_all(builder, Reduction::minimum, wide).value;
    const Register greatest = reduce_all(builder, Reduction::maximum, wide).value;
    const auto error = [number](const Failure::Details& details) {
        return index_error(details[0], number, details[1]);
    };
    builder.require(builder.apply(op::greater_equal, least, builder.apply(op::negate, extent)),
                    {error, {least, extent}});
    builder.require(builder.apply(op::less, greatest, extent), {error, {greatest, extent}});
    if (index.may_be_mask) {
        const Register has_other_values =
            builder.apply(op::logical_or, builder.apply(op::less, least, builder.integer(0)),
                          builder.apply(op::greater, greatest, builder.integer(1)));
        builder.require(
            builder.apply(op::logical_or, builder.apply(op::not_equal, index.shape[0], extent),
                          has_other_values),
            failing_with(mask_or_positions_error()));
    }
    const Term is_from_back =
        apply(builder, op::less, {wide, term_of(builder, builder.integer(0))});
    const Term from_back = apply(builder, op::add, {wide, term_of(builder, extent)});

    Term result{{vector.type, index.shape, Mark::none, vector.may_be_mask}, Term::Form::gather};
    result.view = stored(builder, std::move(vector)).view;
    result.operands = {apply(builder, op::where, {is_from_back, from_back, wide})};
    return result;
}

bool is_array(const IndexTerm& index) {
    const auto* term = std::get_if<Term>(&index);
    return term != nullptr && !term->is_scalar();
}

Mark mark_of_result(const std::vector<Term>& operands) {
    Mark mark = Mark::scalar;
    for (const Term& operand : operands) {
        if (operand.mark == Mark::row) {
            throw unsupported("works on the elements of a transposed vector");
        }
        if (!operand.is_scalar() && mark != Mark::channels) {
            mark = operand.mark;
        }
    }
    return mark;
}

}  // namespace

Register size_of(Builder& builder, const Extents& shape) {
    Register size = builder.integer(1);
    for (const Register extent : shape) {
        size = builder.multiply(size, extent);
    }
    return size;
}

Term whole(Builder& builder, BufferId buffer, const Sort& sort) {
    std::vector<Register> strides(sort.rank(), builder.integer(1));
    for (std::size_t axis = sort.rank(); axis-- > 1;) {
        strides[axis - 1] = builder.multiply(strides[axis], sort.shape[axis]);
    }
    return whole(builder, buffer, sort, builder.integer(0), std::move(strides));
}

Term whole(Builder& builder, BufferId buffer, const Sort& sort, Register offset,
           std::vector<Register> strides) {
    Term term{sort, Term::Form::view};
    term.view = {buffer, builder.integer(0), offset, std::move(strides)};
    for (const Register extent : sort.shape) {
        term.view.whole_axes.push_back(static_cast<std::uint32_t>(term.view.reaches.size()));
        term.view.reaches.push_back({extent});
    }
    return term;
}

Term positions(Builder& builder, const Extents& shape) {
    return settled(builder, whole(builder, none, {DType::int64, shape, Mark::none}));
}

Term locate(Builder& builder, Term term, const std::vector<IndexTerm>& indices) {
    if (term.is_scalar()) {
        throw unsupported("indexes a number");
    }
    if (indices.size() > term.rank()) {
        throw Error({"VALUE", "INDEX"}, "too many indices: the array has {} ax{}s", term.rank(),
                    term.rank() == 1 ? "i" : "e");
    }
    const bool keeps_last_axis = indices.size() < term.rank() || indices.back().index() == 0;
    std::size_t axis = 0;
    for (std::size_t number = 0; number < indices.size(); ++number) {
        if (const auto* slice = std::get_if<SliceTerm>(&indices[number])) {
            take_slice(builder, term, axis++, number, *slice);
        } else if (is_array(indices[number])) {
            throw unsupported("indexes by an array, other than to read from one axis");
        } else {
            take_position(builder, term, axis, number, std::get<Term>(indices[number]));
        }
    }
    const bool has_channels = term.mark == Mark::channels && keeps_last_axis;
    term.mark = term.is_scalar() ? Mark::scalar : has_channels ? Mark::channels : Mark::none;
    return term;
}

Term select(Builder& builder, Term term, std::vector<IndexTerm> indices) {
    const auto found = std::ranges::find_if(indices, is_array);
    const auto slices = std::ranges::count(indices, std::size_t{0}, &IndexTerm::index);
    if (found == indices.end() || slices > 0 || indices.size() != term.rank() ||
        term.mark == Mark::channels || std::get<Term>(*found).mark != Mark::none) {
        return plain(builder, settled(builder, locate(builder, std::move(term), indices)));
    }
    const Term index = std::get<Term>(std::exchange(*found, SliceTerm{.step = builder.integer(1)}));
    return gather(builder, locate(builder, std::move(term), indices), index,
                  static_cast<std::size_t>(found - indices.begin()));
}

Term flip(Builder& builder, Term term, std::size_t axis) {
    take_slice(builder, term, axis, axis, {.step = builder.integer(-1)});
    return term;
}

Term transpose(Builder& builder, Term term) {
    if (term.is_scalar()) {
        return term;
    }
    if (term.mark == Mark::channels) {
        throw unsupported("transposes an image that has channels");
    }
    if (term.rank() == 1) {
        term = insert_axis(builder, std::move(term), 0);
        term.mark = Mark::row;
    } else if (term.mark == Mark::row) {
        erase_axis(term, 0);
        term.mark = Mark::none;
    } else {
        std::swap(term.shape[0], term.shape[1]);
        for_each_view(term, [](View& view) {
            std::swap(view.strides[0], view.strides[1]);
            std::swap(view.whole_axes[0], view.whole_axes[1]);
        });
    }
    return term;
}

Term insert_axis(Builder& builder, Term term, std::size_t axis) {
    for_each_view(term, [&](View& view) {
        view.strides.insert(place_in(view.strides, axis), builder.integer(0));
        view.whole_axes.insert(place_in(view.whole_axes, axis), none);
    });
    term.shape.insert(place_in(term.shape, axis), builder.integer(1));
    return term;
}

Register same_extent(Builder& builder, Register a, Register b) {
    if (a != b) {
        const auto error = [](const Failure::Details& details) {
            return Error({"VALUE", "SHAPE"}, "the shapes do not match: {} elements against {}",
                         details[0], details[1]);
        };
        builder.require(builder.apply(op::equal, std::min(a, b), std::max(a, b)), {error, {a, b}});
    }
    return builder.life_of(a) <= builder.life_of(b) ? a : b;
}

Sort broadcast(Builder& builder, std::vector<Term>& operands) {
    Sort sort{.mark = mark_of_result(operands)};
    for (const Term& operand : operands) {
        while (sort.rank() < operand.rank()) {
            sort.shape.insert(sort.shape.begin(), builder.integer(1));
        }
        for (std::size_t axis = 0; axis < operand.rank(); ++axis) {
            Register& extent = sort.shape[sort.rank() - operand.rank() + axis];
            const Register own = operand.shape[axis];
            if (extent == builder.integer(1) || (extent != own && is_one(builder, extent))) {
                extent = own;
            } else if (extent != own && !is_one(builder, own)) {
                extent = same_extent(builder, extent, own);
            }
        }
    }
    for (Term& operand : operands) {
        if (!operand.is_scalar()) {
            operand = fit(builder, std::move(operand), sort.shape);
        }
    }
    return sort;
}

Term fit(Builder& builder, Term value, const Extents& shape) {
    for (std::size_t axis = value.rank(); axis-- > 0 && value.rank() > shape.size();) {
        if (is_one(builder, value.shape[axis])) {
            erase_axis(value, axis);
        }
    }
    if (value.rank() > shape.size()) {
        throw Error({"VALUE", "SHAPE"}, "a value of {} axes does not fit a place of {}",
                    value.rank(), shape.size());
    }
    while (value.rank() < shape.size()) {
        value = insert_axis(builder, std::move(value), 0);
    }
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (value.shape[axis] != shape[axis] && is_one(builder, value.shape[axis])) {
            stretch_axis(builder, value, axis, shape[axis]);
        }
        same_extent(builder, value.shape[axis], shape[axis]);
    }
    value.shape = shape;
    return settled(builder, std::move(value));
}

}  // namespace pinion::routine
