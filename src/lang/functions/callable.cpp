#include "lang/functions/callable.hpp"

#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "lang/run/caller.hpp"

namespace pinion {

Value Callable::operator()(List arguments) const {
    return caller_->call(name_, std::move(arguments));
}

bool is_name(const Value& value) {
    const auto* foreign = value.get_if<Foreign>();
    return foreign != nullptr ? foreign->methods().is_word(foreign->object())
                              : value.get_if<std::string>() != nullptr;
}

template <>
ValueOrCallable detail::next_argument(Arguments& arguments) {
    const auto value = next_argument<Value>(arguments);
    if (!is_name(value)) {
        return {value, std::nullopt};
    }
    return {value, Callable(value.text(), arguments.caller)};
}

template <>
Callable detail::next_argument(Arguments& arguments) {
    const auto given = next_argument<ValueOrCallable>(arguments);
    if (!given.function) {
        throw Error({"VALUE", "FUNCTION"}, "expected the name of a function");
    }
    return *given.function;
}

}  // namespace pinion
