#include "lang/compile/imports.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/routine/views.hpp"
#include "scale/tracker.hpp"

namespace pinion::compile {
namespace {

Foreign element_name(Environment& environment, const Foreign& array, std::string_view key) {
    return environment.exported(fmt::format("{}({})", Value(array).text(), key));
}

std::optional<Value> find_variable(const Surroundings& surroundings, const Source& source,
                                   std::span<const std::string>& keys) {
    Environment& environment = surroundings.environment;
    if (source.symbol != nullptr && surroundings.frame->has_slots()) {
        return surroundings.frame->find(*source.symbol);
    }
    const auto is_watched = [&](const Foreign& name) {
        return surroundings.minds_traces && environment.is_traced(name);
    };
    const Foreign& name = *source.name();
    if (is_watched(name)) {
        return std::nullopt;
    }
    std::optional<Value> value = source.symbol != nullptr ? surroundings.frame->find(*source.symbol)
                                                          : environment.find(name);
    if (value || keys.empty()) {
        return value;
    }
    const Foreign element = element_name(environment, name, keys.front());
    keys = keys.subspan(1);
    return is_watched(element) ? std::nullopt : environment.find(element);
}

std::optional<Value> look_up(const Surroundings& surroundings, const Source& source) {
    std::span<const std::string> keys = source.keys;
    std::optional<Value> value = source.name() != nullptr
                                     ? find_variable(surroundings, source, keys)
                                     : surroundings.arguments[source.argument];
    for (const std::string& key : keys) {
        const Foreign* dict = value ? value->get_if<Foreign>() : nullptr;
        value = dict != nullptr ? surroundings.environment.find_item(*dict, key) : std::nullopt;
    }
    return value;
}

std::optional<Value> as_numeric(const std::optional<Value>& value) {
    try {
        return value ? std::optional(value->numeric()) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

// `array` is what `given` reads as.
routine::WholeItems whole_items_of(const Value& given, const Array& array) {
    if (array.type() == DType::int64 || given.find_array() != nullptr) {
        return 0;
    }
    if (array.size() > routine::most_told_items) {
        return routine::unknown_items;
    }
    routine::WholeItems whole = 0;
    const List items = given.items();
    for (std::size_t i = 0; i < items.size(); ++i) {
        const Value item = items[i].numeric();
        if (const Array* row = item.get_if<Array>()) {
            if (row->type() != array.type() || whole_items_of(items[i], *row) != 0) {
                return routine::unknown_items;
            }
        } else if (const Scalar number = item.number(); number.type() != array.type()) {
            whole |= routine::whole_item(i, number, array.type());
        }
    }
    return array.rank() > 1 && whole != 0 ? routine::unknown_items : whole;
}

// `value` is what `given` reads as.
std::optional<Imports::Form> form_of(const std::optional<Value>& given,
                                     const std::optional<Value>& value, routine::Mode mode) {
    if (!given || !value) {
        return std::nullopt;
    }
    const auto* array = value->get_if<Array>();
    if (array == nullptr) {
        const DType type = value->get_if<Scalar>()->type();
        // Tcl holds such a number as an array would, and a script holds it as a number.
        return type != DType::uint64 ? std::optional<Imports::Form>({type, 0, Mark::scalar})
                                     : std::nullopt;
    }
    if (array->is_scalar()) {
        // The checks of a parallel routine rest on its integers.
        const bool may_wait = mode == routine::Mode::parallel && is_exact(array->type());
        return {
            {array->type(), 0, Mark::scalar, false, !may_wait && !array->storage().is_on_host()}};
    }
    const bool may_be_mask = array->type() == DType::int64 && array->storage().may_be_mask();
    return {{array->type(), array->rank(), array->mark(), may_be_mask, false,
             whole_items_of(*given, *array)}};
}

Callee find_callee(Environment& environment, const FunctionCall& call, Environment::Space space) {
    if (Environment::Command command = environment.find_command(call, space)) {
        return environment.identify(command);
    }
    return {call.builtin != nullptr ? Callee::Kind::function : Callee::Kind::command};
}

// A stride of 1 and an offset of 0 are so common that they are worth code of their own.
void describe_input(routine::Builder& builder, Imports::Import& import, const Array& array,
                    const routine::Sort& sort) {
    import.offset = builder.invariant(Scalar(array.offset()));
    for (std::size_t axis = 0; axis < sort.rank(); ++axis) {
        import.strides.push_back(builder.invariant(Scalar(array.strides()[axis])));
    }
    std::vector<Register> strides = import.strides;
    if (!strides.empty()) {
        strides.back() = builder.expecting(strides.back(), 1);
    }
    import.term = whole(builder, builder.add_buffer({routine::Buffer::Role::input, sort.type}),
                        sort, builder.expecting(import.offset, 0), std::move(strides));
}

void bind_array(const Imports::Import& import, const Array& array, routine::Bindings& bindings) {
    const Term& term = import.term;
    for (std::size_t axis = 0; axis < term.rank(); ++axis) {
        bindings.registers[term.shape[axis]] = Scalar(array.extent(axis));
    }
    if (import.offset != routine::none) {
        bindings.registers[import.offset] = Scalar(array.offset());
    }
    for (std::size_t axis = 0; axis < import.strides.size(); ++axis) {
        bindings.registers[import.strides[axis]] = Scalar(array.strides()[axis]);
    }
    bindings.arrays[term.view.buffer] = cast(array, term.type);
    if (import.real_tally != routine::none) {
        bindings.arrays[import.real_tally] = array;
    }
}

}  // namespace

bool Source::is_same(const Source& other) const {
    const auto identity = [](const Source& source) {
        return std::tuple(source.symbol, source.argument,
                          source.global ? Value(*source.global).text() : std::string());
    };
    return identity(*this) == identity(other) && keys == other.keys;
}

std::optional<Value> Imports::fetch(const Surroundings& surroundings, const Source& source) {
    return as_numeric(look_up(surroundings, source));
}

Imports::Import& Imports::add(routine::Builder& builder, const Surroundings& surroundings,
                              const Source& source, Use use, std::optional<DType> type) {
    const auto found = std::ranges::find_if(
        imports_, [&](const Import& import) { return import.source.is_same(source); });
    if (found != imports_.end()) {
        return *found;
    }
    const std::optional<Value> given = look_up(surroundings, source);
    const std::optional<Value> value = as_numeric(given);
    const std::optional<Form> form = form_of(given, value, builder.routine().mode);
    Import& import = imports_.emplace_back(Import{source, use, form});
    if (!form) {
        return import;
    }
    if (form->rank == 0 && !form->is_pending) {
        import.term = term_of(builder, use == Use::start ? builder.input(form->type)
                                                         : builder.invariant(value->number()));
        return import;
    }
    const Array array = value->array();
    routine::Sort sort{type.value_or(form->type), {}, form->mark, form->may_be_mask};
    for (std::size_t axis = 0; axis < form->rank; ++axis) {
        sort.shape.push_back(builder.invariant(Scalar(array.extent(axis))));
    }
    if (form->rank == 0 || use == Use::read || use == Use::start) {
        sort.whole_items = form->whole_items;
        describe_input(builder, import, array, sort);
    } else {
        // The first write makes an array of it.
        sort.whole_items = form->whole_items != 0 ? routine::unknown_items : 0;
        using Role = routine::Buffer::Role;
        const routine::Buffer buffer{use == Use::tally ? Role::tally : Role::target,
                                     use == Use::tally ? DType::int64 : sort.type};
        import.term = whole(builder, builder.add_buffer(buffer), sort);
    }
    return import;
}

Register Imports::number_of(const Symbol& symbol) const {
    const Source source{&symbol};
    return std::ranges::find_if(imports_,
                                [&](const Import& import) { return import.source.is_same(source); })
        ->term.value;
}

Imports::Identity Imports::identity_of(const Callee& callee) {
    const Procedure* const procedure = callee.procedure.get();
    return procedure != nullptr ? Identity(callee.kind, procedure->serial, procedure->space)
                                : Identity(callee.kind, 0, nullptr);
}

Callee Imports::resolve(Environment& environment, const FunctionCall& call,
                        Environment::Space space) {
    // Nothing hides one of VecTcl's functions.
    if (call.builtin != nullptr && call.builtin->row().origin != Origin::pinion) {
        return {Callee::Kind::function};
    }
    Callee callee = find_callee(environment, call, space);
    // Two vprocs with one text share its calls, each in its own namespace.
    const auto is_known = [&](const Call& known) {
        return known.call == &call && known.space == space;
    };
    if (std::ranges::none_of(calls_, is_known)) {
        calls_.push_back({&call, space, identity_of(callee)});
    }
    return callee;
}

bool Imports::bind(const Surroundings& surroundings, const routine::Routine& routine,
                   routine::Bindings& bindings) const {
    if (surroundings.space != space_) {
        return false;
    }
    for (const Import& import : imports_) {
        const std::optional<Value> given = look_up(surroundings, import.source);
        const std::optional<Value> value = as_numeric(given);
        if (form_of(given, value, routine.mode) != import.form) {
            return false;
        }
        if (import.term.form == Term::Form::view) {
            bind_array(import, *value->get_if<Array>(), bindings);
        } else if (import.form) {
            bindings.registers[import.term.value] = value->number();
        }
    }
    const auto is_unchanged = [&](const Call& known) {
        return identity_of(find_callee(surroundings.environment, *known.call, known.space)) ==
               known.callee;
    };
    return routine.prepare(bindings.registers) && std::ranges::all_of(calls_, is_unchanged);
}

bool Imports::has_alias(const Surroundings& surroundings,
                        std::span<const Symbol* const> changed) const {
    if (surroundings.frame->has_slots()) {
        return false;
    }
    std::vector<Foreign> names;
    for (const Symbol* symbol : changed) {
        names.push_back(symbol->name);
    }
    for (const Import& import : imports_) {
        const Source& source = import.source;
        if (source.name() == nullptr || !import.form ||
            std::ranges::find(changed, source.symbol) != changed.end()) {
            continue;
        }
        names.push_back(*source.name());
        if (!source.keys.empty()) {
            names.push_back(element_name(surroundings.environment, *source.name(), source.keys[0]));
        }
    }
    return std::ranges::any_of(std::span(names).first(changed.size()), [&](const Foreign& name) {
        return surroundings.environment.has_alias(name, names);
    });
}

void check_slabs(std::string_view user, const routine::Bindings& bindings, bool draws) {
    if (draws && scale::Tracker::current() != nullptr) {
        scale::Tracker::current()->refuse(fmt::format("{} gives each slab other numbers", user));
    }
    for (const std::optional<Array>& array : bindings.arrays) {
        if (array) {
            scale::check_untracked(user, *array);
        }
    }
}

void take_target(Frame& frame, const Symbol& symbol, std::optional<Array>& bound) {
    const DType type = bound->type();
    const bool may_be_mask = bound->storage().may_be_mask();
    bound.reset();
    frame.update({&symbol}, *frame.read_target(symbol), {}, [&](Array& array) {
        array = cast(array, type);
        make_writable(array);
        array.storage().set_may_be_mask(may_be_mask);
        bound = array;
    });
}

}  // namespace pinion::compile
