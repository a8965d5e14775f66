#include "lang/compile/locals.hpp"

#include <algorithm>
#include <bit>

#include "array/core/placement.hpp"
#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"
#include "array/routine/views.hpp"

namespace pinion::compile {

using routine::Buffer;
using routine::Life;
using routine::none;

namespace {

constexpr std::size_t most_forms = 16;
constexpr std::uint32_t unset_form = 1;

bool have_one_sort(const routine::Sort& a, const routine::Sort& b) {
    return a.type == b.type && a.rank() == b.rank() && a.mark == b.mark &&
           a.may_be_mask == b.may_be_mask && a.is_firm == b.is_firm &&
           a.whole_items == b.whole_items;
}

Value as_given(const Array& array, routine::WholeItems whole_items) {
    if (whole_items == 0) {
        return array;
    }
    List items = Value(array).items();
    for (std::size_t i = 0; i < items.size(); ++i) {
        if ((whole_items >> i & 1) != 0) {
            items[i] = items[i].number().cast(DType::int64);
        }
    }
    return items;
}

}  // namespace

void Locals::State::include(const State& other) {
    if (!other.is_reachable || !is_reachable) {
        *this = is_reachable ? *this : other;
        return;
    }
    bindings.resize(std::max(bindings.size(), other.bindings.size()));
    for (std::size_t i = 0; i < other.bindings.size(); ++i) {
        Binding& own = bindings[i];
        const Binding& more = other.bindings[i];
        own = {own.forms | more.forms, own.is_partial || more.is_partial,
               own.known == more.known ? own.known : none};
    }
}

Locals::Local Locals::declare() {
    entries_.push_back({builder_.variable(DType::int64)});
    return entries_.size() - 1;
}

Locals::Local Locals::declare_unset(routine::Failure if_unset, bool is_written) {
    const Local local = declare();
    entries_[local].if_unset = std::move(if_unset);
    entries_[local].is_written = is_written;
    builder_.move(entries_[local].tag, builder_.integer(0));
    binding(local).forms = unset_form;
    return local;
}

Locals::Binding& Locals::binding(Local local) {
    state_.bindings.resize(entries_.size());
    return state_.bindings[local];
}

// A part of an array that nothing changes need not be copied.
bool Locals::stays_view(const Entry& entry, const Term& value) const {
    return value.form == Term::Form::view && value.view.buffer != none && !entry.is_written &&
           builder_.buffer(value.view.buffer).role == Buffer::Role::input &&
           std::ranges::all_of(value.view.strides,
                               [&](Register stride) { return builder_.is_invariant(stride); });
}

// An extent is part of the form if the routine needs to know it, and otherwise has a register.
std::size_t Locals::form_for(Entry& entry, const Term& value, bool is_view) {
    const auto is_fixed = [&](Register extent) {
        return builder_.life_of(extent) <=
               (builder_.is_serial() ? Life::constant : Life::invariant);
    };
    const auto are_alike = [&](Register own, Register extent) {
        return is_fixed(own) || is_fixed(extent) ? own == extent : true;
    };
    const auto suits = [&](const Term& form) {
        const bool is_same_place = is_view ? form.view.buffer == value.view.buffer &&
                                                 form.view.strides == value.view.strides
                                           : form.view.start == none;
        return have_one_sort(form, value) && is_same_place &&
               std::ranges::equal(form.shape, value.shape, are_alike);
    };
    if (const auto found = std::ranges::find_if(entry.forms, suits); found != entry.forms.end()) {
        return static_cast<std::size_t>(found - entry.forms.begin());
    }
    if (entry.forms.size() == most_forms) {
        throw routine::unsupported("gives a variable too many different types and shapes");
    }
    Term form{static_cast<const routine::Sort&>(value)};
    for (Register& extent : form.shape) {
        extent = is_fixed(extent) ? extent : builder_.variable(DType::int64);
    }
    if (form.is_scalar()) {
        form.value = builder_.variable(form.type);
    } else if (is_view) {
        form.view = {value.view.buffer, none, builder_.variable(DType::int64), value.view.strides};
    } else {
        form.view.buffer = add_scratch(builder_, form.type, form.shape);
    }
    entry.forms.push_back(std::move(form));
    return entry.forms.size() - 1;
}

// The value may read the form's own registers, so they change last, and together.
void Locals::copy_into(const Term& form, Term value, bool is_view) {
    if (form.is_scalar()) {
        builder_.move(form.value, value.value);
        return;
    }
    std::vector<std::pair<Register, Register>> moves;
    for (std::size_t axis = 0; axis < form.rank(); ++axis) {
        if (form.shape[axis] != value.shape[axis]) {
            moves.emplace_back(form.shape[axis], builder_.snapshot(value.shape[axis]));
        }
    }
    if (is_view) {
        builder_.move(form.view.start, builder_.add(value.view.fixed, value.view.start));
    } else {
        Term place = whole(builder_, form.view.buffer, value);
        commit(builder_, prepare_write(builder_, std::move(place), std::move(value)));
    }
    for (const auto& [own, extent] : moves) {
        builder_.move(own, extent);
    }
}

void Locals::assign(Local local, Term value) {
    Entry& entry = entries_[local];
    // Every array keeps its width, so this must not make a second form of one.
    value.is_firm = value.is_firm && value.is_scalar();
    const bool is_view = !value.is_scalar() && stays_view(entry, value);
    for (Register& extent : value.shape) {
        const bool is_pinned = !is_view && !builder_.is_serial() && builder_.is_invariant(extent);
        extent = is_pinned ? builder_.pinned(extent) : extent;
    }
    const bool is_known = value.is_scalar() && builder_.is_invariant(value.value);
    const std::size_t form = form_for(entry, value, is_view);
    const Binding after{unset_form << (form + 1), false, is_known ? value.value : none};
    copy_into(entry.forms[form], std::move(value), is_view);
    const Binding before = std::exchange(binding(local), after);
    if (before.forms != after.forms || before.is_partial) {
        builder_.move(entry.tag, builder_.integer(static_cast<std::int64_t>(form + 1)));
    }
}

Term Locals::read(Local local) {
    const Binding& now = binding(local);
    Term form = entries_[local].forms.at(static_cast<std::size_t>(std::countr_zero(now.forms) - 1));
    if (form.is_scalar()) {
        form.value = now.known != none ? now.known : form.value;
        return form;
    }
    return form.view.start == none
               ? whole(builder_, form.view.buffer, form)
               : whole(builder_, form.view.buffer, form, form.view.start, form.view.strides);
}

std::vector<routine::Sort> Locals::sorts_of(Local local) {
    std::vector<routine::Sort> sorts;
    for (std::size_t form = 0; form < entries_[local].forms.size(); ++form) {
        if ((binding(local).forms >> (form + 1) & 1) != 0) {
            sorts.push_back(entries_[local].forms[form]);
        }
    }
    return sorts;
}

void Locals::for_each_form(std::span<const Local> locals, const std::function<void(bool)>& write) {
    if (state_.is_reachable) {
        fork(locals, write, false);
    }
}

void Locals::fork(std::span<const Local> locals, const std::function<void(bool)>& write,
                  bool has_forked) {
    if (locals.empty()) {
        write(has_forked);
        return;
    }
    const Local local = locals.front();
    const Register tag = entries_[local].tag;
    std::uint32_t forms = binding(local).forms;
    if (forms <= unset_form) {
        throw routine::CertainFailure{entries_[local].if_unset};
    }
    if ((forms & unset_form) != 0) {
        builder_.require(builder_.apply(op::greater, tag, builder_.integer(0)),
                         entries_[local].if_unset);
        forms &= ~unset_form;
    }
    has_forked = has_forked || !std::has_single_bit(forms);
    Join end = new_join();
    for (; !std::has_single_bit(forms); forms &= forms - 1) {
        Join other = new_join();
        jump_unless(builder_.apply(op::equal, tag, builder_.integer(std::countr_zero(forms))),
                    other);
        binding(local).forms = unset_form << std::countr_zero(forms);
        fork(locals.subspan(1), write, has_forked);
        jump(end);
        arrive(other);
    }
    binding(local).forms = forms;
    fork(locals.subspan(1), write, has_forked);
    arrive(end);
}

void Locals::jump(Join& join) {
    if (state_.is_reachable) {
        builder_.jump(join.label);
        join.state.include(state_);
        state_.is_reachable = false;
    }
}

void Locals::jump_unless(Register condition, Join& join) {
    builder_.jump_unless(condition, join.label);
    join.state.include(state_);
}

void Locals::arrive(Join& join) {
    if (join.state.is_reachable) {
        builder_.label(join.label);
        state_.include(join.state);
    }
}

Locals::Result Locals::as_result(Local local, bool is_always_set) {
    const Entry& entry = entries_[local];
    const Register tag = is_always_set && entry.forms.size() == 1 ? none : entry.tag;
    const auto export_register = [&](Register number) { builder_.export_register(number); };
    export_register(tag);
    for (const Term& form : entry.forms) {
        export_register(form.value);
        export_register(form.view.start);
        std::ranges::for_each(form.shape, export_register);
        std::ranges::for_each(form.view.strides, export_register);
    }
    return {tag, entry.forms};
}

std::optional<Value> Locals::Result::value(const routine::Routine& routine,
                                           const routine::Bindings& bindings) const {
    const auto integer = [&](Register number) {
        return bindings.registers[number].as<std::int64_t>();
    };
    const auto integers = [&](const std::vector<Register>& numbers) {
        Dims values;
        std::ranges::for_each(numbers, [&](Register one) { values.push_back(integer(one)); });
        return values;
    };
    const std::int64_t choice = tag != none ? integer(tag) : 1;
    if (choice == 0) {
        return std::nullopt;
    }
    const Term& form = forms[static_cast<std::size_t>(choice - 1)];
    if (form.is_scalar()) {
        return value_of_register(bindings.registers[form.value]);
    }
    if (form.whole_items == routine::unknown_items) {
        // Only the list that the variable started with has this form.
        return std::nullopt;
    }
    const Array& memory = *bindings.arrays[form.view.buffer];
    const Shape shape = integers(form.shape);
    if (routine.buffers[form.view.buffer].role == Buffer::Role::input && shape.product() > 0) {
        return as_given(memory.view({shape, integers(form.view.strides), integer(form.view.start)})
                            .with_mark(form.mark),
                        form.whole_items);
    }
    const Array copy = to_host(memory.view(Layout::row_major(shape))).with_mark(form.mark);
    copy.storage().set_may_be_mask(form.may_be_mask);
    return as_given(copy, form.whole_items);
}

Value value_of_register(const Scalar& number) {
    const bool is_plain = is_widest(number.type()) || number.type() == DType::boolean;
    return is_plain ? Value(number) : Value(Array(number));
}

}  // namespace pinion::compile
