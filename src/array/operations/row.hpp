#pragma once

// Making a row of the operation table. Its host form is a generic lambda, and the constraint on
// that lambda's type says which types the operation is defined for.

#include <cstring>

#include "array/core/dispatch.hpp"
#include "array/operations/table.hpp"

namespace pinion::op {

template <class T>
concept Ordered = !ComplexElement<T>;

template <class T>
bool is_not_a_number(T value) {
    if constexpr (std::is_integral_v<T>) {
        return false;
    } else {
        return std::isnan(std::real(value)) || std::isnan(std::imag(value));
    }
}

namespace detail {

template <DType Type>
Element<Type> load(const void* elements, std::size_t index) {
    Element<Type> value;
    std::memcpy(static_cast<void*>(&value),
                static_cast<const std::byte*>(elements) + index * sizeof(value), sizeof(value));
    return value;
}

template <TypeRule Rule, DType Type, class Form, std::size_t... Operand>
void run(void* result, const void* const* operands, std::size_t count) {
    using Result = Element<result_type(Rule, Type)>;
    const std::array<const void*, sizeof...(Operand)> from{operands[Operand]...};
    auto* const to = static_cast<std::byte*>(result);
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = static_cast<Result>(
            Form{}(load<operand_type(Rule, Type, Operand)>(from[Operand], i)...));
        std::memcpy(to + i * sizeof(Result), &value, sizeof(Result));
    }
}

template <TypeRule Rule, DType Type, class Form, std::size_t... Operand>
constexpr HostLoop loop_for(std::index_sequence<Operand...> /*operands*/) {
    if constexpr (compute_type(Rule, Type) != Type) {
        return nullptr;
    } else if constexpr (std::is_invocable_v<Form, Element<operand_type(Rule, Type, Operand)>...>) {
        return run<Rule, Type, Form, Operand...>;
    } else {
        return nullptr;
    }
}

template <TypeRule Rule, std::size_t Arity, class Form, std::size_t... Type>
constexpr std::array<HostLoop, dtype_count> loops(std::index_sequence<Type...> /*types*/) {
    return {loop_for<Rule, static_cast<DType>(Type), Form>(std::make_index_sequence<Arity>{})...};
}

}  // namespace detail

template <std::size_t Arity, TypeRule Rule, class Form>
constexpr Operation row(std::string_view name, Form /*host*/, const DeviceForms& device,
                        Requirement requirement = Requirement::none) {
    const auto host = detail::loops<Rule, Arity, Form>(std::make_index_sequence<dtype_count>{});
    return {name, Arity, Rule, host, device, requirement};
}

/// One expression for every kind of type that the host form takes.
constexpr DeviceForms always(std::string_view expression) {
    const DeviceForm form{expression};
    return {form, form, form, form, form};
}

/// One expression for complex numbers, and one for the rest.
constexpr DeviceForms by_complexity(std::string_view ordered, const DeviceForm& complex) {
    const DeviceForm form{ordered};
    return {form, form, form, form, complex};
}

}  // namespace pinion::op
