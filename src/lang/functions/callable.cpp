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
    const bool is_text = foreign != nullptr ? foreign->methods().is_words(foreign->object())
                                            : value.get_if<std::string>() != nullptr;
    return is_text && value.text().find(' ') == std::string::npos;
}

template <>
ValueOrCallable detail::next_argument(Arguments& arguments) {
    const auto value = next_argument<Value>(arguments);
    if (!is_name(value)) {
        return {value, std::nullopt, &arguments.caller};
    }
    return {value, Callable(value.text(), arguments.caller), &arguments.caller};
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
