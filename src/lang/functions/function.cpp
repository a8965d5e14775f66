#include "lang/functions/function.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace pinion {

template <>
Value from_value(const Value& value) {
    return value;
}

template <>
Array from_value(const Value& value) {
    return value.array();
}

template <>
Scalar from_value(const Value& value) {
    return value.number();
}

template <>
std::int64_t from_value(const Value& value) {
    return value.whole_number();
}

template <>
double from_value(const Value& value) {
    return value.real();
}

std::optional<bool> boolean_word(const Value& value) {
    if (value.get_if<Scalar>() == nullptr && value.find_array() == nullptr) {
        const std::string word = value.text();
        if (word == "true" || word == "yes" || word == "on") {
            return true;
        }
        if (word == "false" || word == "no" || word == "off") {
            return false;
        }
    }
    return std::nullopt;
}

template <>
bool from_value(const Value& value) {
    const std::optional<bool> word = boolean_word(value);
    return word ? *word : value.real() != 0;
}

template <>
std::string from_value(const Value& value) {
    return value.text();
}

template <>
DType from_value(const Value& value) {
    return parse_dtype(value.text());
}

template <>
Dims from_value(const Value& value) {
    return value.whole_numbers();
}

template <>
List from_value(const Value& value) {
    return value.items();
}

template <>
std::vector<AnyMatrix> from_value(const Value& value) {
    std::vector<AnyMatrix> matrices;
    for (const Value& item : value.items()) {
        matrices.push_back(item.matrix());
    }
    return matrices;
}

template <>
std::vector<Array> from_value(const Value& value) {
    std::vector<Array> arrays;
    for (const Value& item : value.items()) {
        arrays.push_back(item.array());
    }
    return arrays;
}

std::size_t choose(std::string_view what, std::string_view word,
                   std::initializer_list<std::string_view> choices) {
    const auto* const found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end()) {
        throw Error({"VALUE", "CHOICE"}, "bad {} {}: must be {}", what, quote(word),
                    list_choices(choices));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace pinion
