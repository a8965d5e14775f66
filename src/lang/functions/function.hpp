#pragma once

// A row of the function table. From one row come the function in `vexpr`, the `pinion::` command,
// the usage message and the help.

#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "lang/functions/callable.hpp"
#include "lang/functions/dialect.hpp"
#include "lang/run/value.hpp"

namespace pinion {

struct Operation;

/// Where a function is also a command. VecTcl's functions come before a user's procs in `vexpr`.
enum class Origin : std::uint8_t {
    pinion,
    /// The command `::numarray::NAME`.
    vectcl_command,
    /// That, and a subcommand of `numarray`.
    vectcl_subcommand,
};

/// What the evaluator may assume of a function.
enum class Nature : std::uint8_t {
    /// Its result depends only on its arguments, and it does nothing else.
    pure,
    /// The same, and each element of the result depends only on those at its own place.
    elementwise,
    impure,
};

/// The arguments of one call: one for each parameter, in order.
struct Arguments {
    std::span<const Value> values;
    const Dialect& dialect;
    Caller& caller;
    /// The argument being converted, so that an error can name it.
    std::optional<std::size_t> converting;
};

/// The places of the parameters that may take a function's name, a bit for each.
struct NameParameters {
    std::uint32_t always = 0;
    /// Those that take a variable of that name instead, if there is one.
    std::uint32_t unless_variable = 0;
};

struct Function {
    std::string_view name;
    /// The parameters, with commas between them:
    ///   `a`            required
    ///   `axis=0`       with a default: a number, or text in double quotes
    ///   `rows=`        optional, for a `std::optional` parameter
    ///   `extent...`    one or more, given as a List; the parameters after it go by name only
    ///   `extent...=`   the same, but there may be none
    ///   `*`            the parameters after it go by name only
    std::string_view parameters;
    /// One sentence on what it gives.
    std::string_view help;
    Origin origin;
    std::size_t arity;
    Value (*call)(Arguments& arguments);
    NameParameters names;
    Nature nature = Nature::pure;
    /// Whether its result is made of the elements of `a`, `b` or `img`, and is a mask if they are.
    bool keeps_masks = false;
    /// Whether it folds `a` along `axis`. If so it also takes `keepdims=`, which is done for it.
    bool reduces = false;
    /// Set if all that it does is to apply this.
    const Operation* operation = nullptr;
};

constexpr Function reducing(Function row) {
    row.reduces = true;
    return row;
}

constexpr Function keeping_masks(Function row) {
    row.keeps_masks = true;
    return row;
}

/// Rows that belong together, under the title that the help gives them.
struct FunctionGroup {
    std::string_view title;
    std::span<const Function> functions;
    /// These hold for its rows, unless they have their own.
    Nature nature = Nature::pure;
    bool keeps_masks = false;
    /// For those of them that have an axis.
    bool reduces = false;
};

/// How an argument becomes a parameter of type T. Specialise it for a new type.
template <class T>
T from_value(const Value& value);

template <>
Value from_value(const Value& value);
template <>
Array from_value(const Value& value);
template <>
inline AnyMatrix from_value(const Value& value) {
    return value.matrix();
}
template <>
Scalar from_value(const Value& value);
template <>
std::int64_t from_value(const Value& value);
template <>
double from_value(const Value& value);
template <>
bool from_value(const Value& value);
template <>
std::string from_value(const Value& value);
template <>
DType from_value(const Value& value);
template <>
Dims from_value(const Value& value);
template <>
List from_value(const Value& value);
template <>
std::vector<Array> from_value(const Value& value);
template <>
std::vector<AnyMatrix> from_value(const Value& value);

/// What a word such as `true` or `off` means; nothing for any other value.
std::optional<bool> boolean_word(const Value& value);

/// The position of `word` among `choices`. `what` names it in the error.
std::size_t choose(std::string_view what, std::string_view word,
                   std::initializer_list<std::string_view> choices);

namespace detail {

template <class T>
struct Parameter {
    static T convert(const Value& value) { return from_value<T>(value); }
};

template <class T>
struct Parameter<std::optional<T>> {
    static std::optional<T> convert(const Value& value) {
        return value.is_absent() ? std::nullopt : std::optional<T>(from_value<T>(value));
    }
};

template <class T>
T next_argument(Arguments& arguments) {
    const std::size_t index = arguments.converting ? *arguments.converting + 1 : 0;
    arguments.converting = index;
    return Parameter<T>::convert(arguments.values[index]);
}

template <>
inline Dialect next_argument(Arguments& arguments) {
    return arguments.dialect;
}

template <>
Callable next_argument(Arguments& arguments);
template <>
ValueOrCallable next_argument(Arguments& arguments);

// One instance serves all the functions of a signature.
template <class Result, class... Parameters>
[[gnu::noinline]] Value invoke(Result (*implementation)(Parameters...), Arguments& arguments) {
    arguments.converting.reset();
    // Braces convert the arguments from left to right.
    std::tuple<std::decay_t<Parameters>...> converted{
        next_argument<std::decay_t<Parameters>>(arguments)...};
    arguments.converting.reset();
    if constexpr (std::is_void_v<Result>) {
        std::apply(implementation, std::move(converted));
        return {};
    } else {
        return std::apply(implementation, std::move(converted));
    }
}

template <class Result, class... Parameters>
constexpr std::size_t arity(Result (* /*implementation*/)(Parameters...)) {
    return (0U + ... + !std::is_same_v<std::decay_t<Parameters>, Dialect>);
}

template <class Wanted, class Result, class... Parameters>
constexpr std::uint32_t places_of(Result (* /*implementation*/)(Parameters...)) {
    std::uint32_t places = 0;
    std::uint32_t place = 1;
    ((places |= std::is_same_v<std::decay_t<Parameters>, Wanted> ? place : 0, place *= 2), ...);
    return places;
}

}  // namespace detail

/// Makes a row. The implementation's signature gives the conversion of each argument. A
/// parameter of type Dialect takes no argument, and gets the caller's; it comes last.
template <auto Implementation>
constexpr Function function(std::string_view name, std::string_view parameters,
                            std::string_view help, Origin origin = Origin::pinion) {
    const auto call = [](Arguments& arguments) {
        return detail::invoke(Implementation, arguments);
    };
    const NameParameters names{detail::places_of<Callable>(Implementation),
                               detail::places_of<ValueOrCallable>(Implementation)};
    return {name, parameters, help, origin, detail::arity(Implementation), call, names};
}

}  // namespace pinion
