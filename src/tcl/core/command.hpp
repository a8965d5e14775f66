#pragma once

// Makes Tcl commands from C++ functions. A handler's signature gives arity and conversions:
//
//     Tcl_Interp*         the interpreter; takes no word
//     T&                  the Receiver whose method this is; takes no word
//     T, const T&         one word, read by Argument<T>
//     std::optional<T>    one word, if there is one
//     Words               all the remaining words
//     Options             the remaining words, as the `?-option value?` pairs that the usage names
//
// It returns nothing, or a value that `result_of` takes.

#include <optional>
#include <tuple>

#include "tcl/core/array_value.hpp"
#include "tcl/core/guard.hpp"

namespace pinion::tcl {

/// How a word becomes a T. Specialise it, with `static T from(Tcl_Interp*, Tcl_Obj*)`.
template <class T>
struct Argument;

/// An Argument for a conversion that needs no interpreter.
template <auto convert>
struct ArgumentBy {
    static auto from(Tcl_Interp* /*interp*/, Tcl_Obj* word) { return convert(word); }
};

template <>
struct Argument<std::int64_t> : ArgumentBy<integer_of> {};
template <>
struct Argument<double> : ArgumentBy<real_of> {};
template <>
struct Argument<bool> : ArgumentBy<boolean_of> {};
template <>
struct Argument<std::string_view> : ArgumentBy<text_of> {};
template <>
struct Argument<Array> : ArgumentBy<array_of> {};
template <>
struct Argument<Tcl_Obj*> {
    static Tcl_Obj* from(Tcl_Interp* /*interp*/, Tcl_Obj* word) { return word; }
};
template <>
struct Argument<Obj> : Argument<Tcl_Obj*> {};

template <class T>
Obj result_of(const T& value) {
    if constexpr (std::is_same_v<T, Array>) {
        return make_array(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return make_real(value);
    } else if constexpr (std::is_unsigned_v<T>) {
        return make_unsigned(value);
    } else if constexpr (std::is_integral_v<T>) {
        return make_integer(value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        return make_text(value);
    } else {
        return value;
    }
}

/// Base of the objects that have methods.
struct Receiver {};

/// One call of a command or a method.
struct Call {
    Tcl_Interp* interp = nullptr;
    Words words;
    /// How many of the words name the command and its method.
    std::size_t naming_words = 1;
    /// The arguments, as `wrong # args` shows them.
    std::string_view usage;
    Receiver* receiver = nullptr;

    [[noreturn]] void wrong_arguments() const;
};

/// The `-option value` pairs of a call. A later pair overrides an earlier one.
class Options {
public:
    /// `pairs` may use the options that the call's usage shows as `?-name value?`.
    Options(const Call& call, Words pairs) : interp_(call.interp), pairs_(pairs) {
        if (!pairs.empty()) {
            check(call);
        }
    }

    /// Whether `word` is one of the options of `usage`. It makes no text of an array or a list.
    static bool is_named_in(std::string_view usage, Tcl_Obj* word);

    bool empty() const { return pairs_.empty(); }

    /// The value of the option `name`, with its dash; or null.
    Tcl_Obj* find(std::string_view name) const { return empty() ? nullptr : search(name); }

    template <class T>
    std::optional<T> get(std::string_view name) const {
        Tcl_Obj* value = find(name);
        return value != nullptr ? std::optional<T>(Argument<T>::from(interp_, value))
                                : std::nullopt;
    }

private:
    void check(const Call& call) const;
    Tcl_Obj* search(std::string_view name) const;

    Tcl_Interp* interp_;
    Words pairs_;
};

namespace binding {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// What a handler's parameter of type P asks of a call.
template <class P>
struct Parameter {
    using Type = std::remove_cvref_t<P>;

    static constexpr bool is_receiver = std::is_same_v<P, Type&>;
    static constexpr bool is_options = std::is_same_v<Type, Options>;
    static constexpr bool takes_rest = is_options || std::is_same_v<Type, Words>;
    static constexpr bool is_required =
        !is_receiver && !takes_rest && !is_optional<Type> && !std::is_same_v<Type, Tcl_Interp*>;

    using Value = std::conditional_t<is_receiver, P, Type>;

    static Value take(const Call& call, std::size_t& next, bool options_follow) {
        if constexpr (is_receiver) {
            return static_cast<P>(*call.receiver);
        } else if constexpr (is_required) {
            return Argument<Type>::from(call.interp, call.words[next++]);
        } else if constexpr (is_optional<Type>) {
            if (next == call.words.size() ||
                (options_follow && Options::is_named_in(call.usage, call.words[next]))) {
                return std::nullopt;
            }
            return Argument<typename Type::value_type>::from(call.interp, call.words[next++]);
        } else if constexpr (is_options) {
            return Options(call, call.words.subspan(next));
        } else if constexpr (takes_rest) {
            return call.words.subspan(next);
        } else {
            return call.interp;
        }
    }
};

template <class Result, class... Ps>
Result invoke(Result (*handler)(Ps...), const Call& call) {
    constexpr std::size_t least = (0U + ... + Parameter<Ps>::is_required);
    constexpr std::size_t most = (least + ... + is_optional<typename Parameter<Ps>::Type>);
    constexpr bool takes_rest = (... || Parameter<Ps>::takes_rest);
    [[maybe_unused]] constexpr bool has_options = (... || Parameter<Ps>::is_options);

    const std::size_t given = call.words.size() - call.naming_words;
    if (given < least || (given > most && !takes_rest)) {
        call.wrong_arguments();
    }
    // Braces convert the words from left to right.
    [[maybe_unused]] std::size_t next = call.naming_words;
    std::tuple<typename Parameter<Ps>::Value...> values{
        Parameter<Ps>::take(call, next, has_options)...};
    return std::apply(handler, std::move(values));
}

/// Gives the handler's result, or null for none.
template <auto handler>
Obj run(const Call& call) {
    if constexpr (std::is_void_v<decltype(invoke(handler, call))>) {
        invoke(handler, call);
        return {};
    } else {
        return result_of(invoke(handler, call));
    }
}

}  // namespace binding

/// One row of a table of commands or methods.
struct Subcommand {
    std::string_view name;
    std::string_view usage;
    Obj (*run)(const Call& call) = nullptr;
    bool is_senior = false;

    /// A prefix that is unique among the senior rows names its row whatever else it fits, so that
    /// new rows do not break the scripts that abbreviate old ones.
    constexpr Subcommand senior() const { return {name, usage, run, true}; }
};

template <auto handler>
constexpr Subcommand subcommand(std::string_view name, std::string_view usage) {
    return {name, usage, binding::run<handler>};
}

/// Runs the row that `words[1]` names or abbreviates, and gives the Tcl code.
int run_subcommand(Tcl_Interp* interp, std::span<const Subcommand> table, Words words,
                   Receiver* receiver = nullptr);

/// Creates the command that the row names. The row's usage must last as long as the command.
void create_command(Tcl_Interp* interp, const Subcommand& row);

template <auto handler>
void create_command(Tcl_Interp* interp, std::string_view name, std::string_view usage) {
    create_command(interp, subcommand<handler>(name, usage));
}

/// Creates a command for each row, in the namespace `space`, such as "::opencl".
void create_commands(Tcl_Interp* interp, std::string_view space, std::span<const Subcommand> table);

}  // namespace pinion::tcl
