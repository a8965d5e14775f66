#include "lang/functions/channel_mark.hpp"

#include "base/error.hpp"

namespace pinion {

template <>
ChannelMark from_value(const Value& value) {
    if (const std::optional<bool> word = boolean_word(value)) {
        return {*word ? 1 : 0};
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
    return array.with_channels(mark->count != 0);
}

}  // namespace pinion
