#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pinion {

/// A failure that a script can catch. The code becomes Tcl's `-errorcode`.
class Error : public std::runtime_error {
public:
    /// `code` runs from general to specific, and gets `PINION` put in front.
    template <class... Args>
    Error(std::initializer_list<std::string_view> code, fmt::format_string<Args...> format,
          Args&&... args)
        : Error(Formatted{}, code, fmt::string_view(format), fmt::make_format_args(args...)) {}

    /// An error whose code is given in full.
    static Error with_code(std::vector<std::string> code, const std::string& message);

    const std::vector<std::string>& code() const { return code_; }

    /// The same error, with `context` and a colon before its message.
    Error within(std::string_view context) const;

private:
    struct Formatted {};

    Error(Formatted tag, std::initializer_list<std::string_view> code, fmt::string_view format,
          fmt::format_args args);
    explicit Error(const std::string& message) : std::runtime_error(message) {}

    std::vector<std::string> code_;
};

/// A user's text in double quotes, shortened to suit a message.
std::string quote(std::string_view text);

/// The choices as Tcl's own messages list them: "a, b, or c".
std::string list_choices(const std::vector<std::string_view>& choices);

}  // namespace pinion
