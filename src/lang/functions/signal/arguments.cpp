#include "lang/functions/signal/arguments.hpp"

#include "base/error.hpp"
#include "base/from_text.hpp"

namespace pinion {
namespace {

// Text in a script is not a Tcl list, so it is split here.
signals::Window window_from_text(const std::string& text) {
    const std::size_t gap = text.find(' ');
    if (gap == std::string::npos) {
        return {text};
    }
    double parameter = 0;
    const char* const end = text.data() + text.size();
    if (const auto read = from_text({&text[gap + 1], end}, parameter);
        read.ec != std::errc() || read.ptr != end) {
        throw Error({"VALUE", "NUMBER"}, "expected a name and a number but got {}", quote(text));
    }
    return {text.substr(0, gap), parameter};
}

}  // namespace

template <>
signals::Window from_value(const Value& value) {
    if (const auto* text = value.get_if<std::string>()) {
        return window_from_text(*text);
    }
    const List words = value.find_array() == nullptr ? value.items() : List();
    if (words.empty() || words.size() > 2 || !is_name(words[0])) {
        throw Error({"VALUE", "LIST"}, "expected the name of a window, and any parameter");
    }
    return {words[0].text(), words.size() == 2 ? std::optional(words[1].real()) : std::nullopt};
}

template <>
WindowOrArray from_value(const Value& value) {
    const List items = value.find_array() == nullptr ? value.items() : List();
    if (value.get_if<std::string>() != nullptr || (!items.empty() && is_name(items[0]))) {
        return from_value<signals::Window>(value);
    }
    return value.array();
}

template <>
signals::Overlap from_value(const Value& value) {
    return static_cast<signals::Overlap>(choose("mode", value.text(), {"full", "same", "valid"}));
}

template <>
signals::TrendKind from_value(const Value& value) {
    return static_cast<signals::TrendKind>(choose("trend", value.text(), {"constant", "linear"}));
}

}  // namespace pinion
