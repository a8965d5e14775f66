#include "io/unicode.hpp"

#include "base/error.hpp"
#include "base/system_files.hpp"

namespace pinion {
namespace {

// Paths have the standard library's only converters that are not deprecated.
template <class Convert>
auto recoded(std::initializer_list<std::string_view> code, const Convert& convert) {
    try {
        return convert();
    } catch (const std::filesystem::filesystem_error&) {
        throw Error(code, "it has text that is not Unicode");
    }
}

}  // namespace

std::string from_utf16(std::u16string_view text) {
    return recoded({"FILE", "DAMAGED"}, [&] { return path_string(text); });
}

std::string from_utf32(std::u32string_view text) {
    return recoded({"FILE", "DAMAGED"}, [&] { return path_string(text); });
}

std::u32string to_utf32(std::string_view text) {
    return recoded({"VALUE", "TEXT"}, [&] { return system_path(text).u32string(); });
}

}  // namespace pinion
