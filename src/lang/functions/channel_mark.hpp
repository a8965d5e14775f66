#pragma once

#include "lang/functions/function.hpp"

namespace pinion {

/// A `channels` parameter: a boolean, as 0 or 1; a count that must be the last extent; or the word
/// "alpha" or "plain", which also says whether the last channel is alpha.
struct ChannelMark {
    std::int64_t count = 0;
    std::optional<bool> has_alpha;
};

template <>
ChannelMark from_value(const Value& value);

/// Whether the value is a number or a word that a mark may be.
bool is_channel_mark(const Value& value);

/// The array with that mark, or with its own if there is none.
Array marked(const Array& array, std::optional<ChannelMark> mark);

}  // namespace pinion
