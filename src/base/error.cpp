#include "base/error.hpp"

#include <algorithm>

namespace pinion {

Error::Error(Formatted /*tag*/, std::initializer_list<std::string_view> code,
             fmt::string_view format, fmt::format_args args)
    : std::runtime_error(fmt::vformat(format, args)), code_{"PINION"} {
    code_.insert(code_.end(), code.begin(), code.end());
}

Error Error::with_code(std::vector<std::string> code, const std::string& message) {
    Error error(message);
    error.code_ = std::move(code);
    return error;
}

Error Error::within(std::string_view context) const {
    return with_code(code_, fmt::format("{}: {}", context, what()));
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 60;
    // A zero would end the message. Cut between characters, not inside one.
    std::size_t length = std::min({text.size(), longest, text.find('\0')});
    if (length == text.size()) {
        return fmt::format("\"{}\"", text);
    }
    while (length > 0 && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U) {
        --length;
    }
    return fmt::format("\"{}...\"", text.substr(0, length));
}

std::string list_choices(const std::vector<std::string_view>& choices) {
    std::string text;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (i > 0) {
            text += choices.size() > 2 ? ", " : " ";
            text += i + 1 == choices.size() ? "or " : "";
        }
        text += choices[i];
    }
    return text;
}

}  // namespace pinion
