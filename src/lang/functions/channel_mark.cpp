#include "lang/functions/channel_mark.hpp"

#include "base/error.hpp"

namespace pinion {
namespace {

bool is_numeric(const Value& value) {
    return value.get_if<Scalar>() != nullptr || value.find_array() != nullptr;
}

std::optional<bool> alpha_word(const Value& value) {
    const std::string word = is_numeric(value) ? "" : value.text();
    return word == "alpha" || word == "plain" ? std::optional(word == "alpha") : std::nullopt;
}

}  // namespace

bool is_channel_mark(const Value& value) {
    return is_numeric(value) || boolean_word(value) || alpha_word(value) ||
           value.text().find_first_not_of("-0123456789") == std::string::npos;
}

template <>
ChannelMark from_value(const Value& value) {
    if (const std::optional<bool> word = boolean_word(value)) {
        return {*word ? 1 : 0};
    }
    if (const std::optional<bool> word = alpha_word(value)) {
        return {1, word};
    }
    return {from_value<std::int64_t>(value)};
}

Array marked(const Array& array, std::optional<ChannelMark> mark) {
    if (!mark) {
        return array;
    }
    const bool is_boolean = mark->count == 0 || mark->count == 1;
    if (!is_boolean && mark->count != array.shape().back()) {
        throw Error({"VALUE", "SHAPE"}, "the last axis of shape {} does not hold {} channels",
                    describe(array.shape()), mark->count);
    }
    if (mark->has_alpha == true && array.shape().back() < 2) {
        throw Error({"VALUE", "SHAPE"}, "the last axis of shape {} has no channel beside alpha",
                    describe(array.shape()));
    }
    return array.with_channels(mark->count != 0)
        .with_alpha(mark->has_alpha.value_or(has_alpha(array)));
}

}  // namespace pinion
