#pragma once

// Between UTF-8 and the wider encodings that files hold. Text that is ill-formed is an error.

#include <string>
#include <string_view>

namespace pinion {

std::string from_utf16(std::u16string_view text);
std::string from_utf32(std::u32string_view text);
std::u32string to_utf32(std::string_view text);

}  // namespace pinion
