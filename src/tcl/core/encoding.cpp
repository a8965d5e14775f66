#include "tcl/core/encoding.hpp"

#include <filesystem>

#include "base/error.hpp"
#include "base/scope_exit.hpp"

namespace pinion::tcl {
namespace {

constexpr const char* utf8_encoding = "utf-8";

// Paths are in the system's encoding, which null names, unless the system's calls take UTF-16.
constexpr const char* path_encoding =
    std::is_same_v<std::filesystem::path::value_type, char> ? nullptr : utf8_encoding;

// Both of Tcl's directions accept any input, in Tcl 9 too.
template <class Direction>
std::string recode(Direction direction, const char* encoding_name, std::string_view text) {
    Tcl_Encoding encoding = Tcl_GetEncoding(nullptr, encoding_name);
    Tcl_DString result;
    direction(encoding, text.data(), static_cast<Tcl_Size>(text.size()), &result);
    const ScopeExit release([&] {
        Tcl_DStringFree(&result);
        Tcl_FreeEncoding(encoding);
    });
    return {Tcl_DStringValue(&result), static_cast<std::size_t>(Tcl_DStringLength(&result))};
}

std::string export_text(const char* encoding_name, std::string_view text) {
    std::string bytes = recode(Tcl_UtfToExternalDString, encoding_name, text);
    if (bytes.find('\0') != std::string::npos) {
        throw Error({"VALUE", "TEXT"}, "expected text without a zero character but got {}",
                    quote(bytes));
    }
    return bytes;
}

// Tcl 9 lets half of a surrogate pair in, and then fails to write it to any channel.
void replace_surrogates(std::string& text) {
    constexpr std::string_view replacement = "\uFFFD";
    for (std::size_t at = text.find('\xED'); at != std::string::npos;
         at = text.find('\xED', at + 1)) {
        if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) {
            text.replace(at, replacement.size(), replacement);
        }
    }
}

}  // namespace

std::string utf8_of(std::string_view text) {
    return export_text(utf8_encoding, text);
}

Obj make_text_from_utf8(std::string_view bytes) {
    std::string text = recode(Tcl_ExternalToUtfDString, utf8_encoding, bytes);
    if (TCL_MAJOR_VERSION >= 9) {
        replace_surrogates(text);
    }
    return make_text(text);
}

std::string path_bytes_of(std::string_view text) {
    return export_text(path_encoding, text);
}

Obj make_text_from_path(std::string_view path) {
    return make_text(recode(Tcl_ExternalToUtfDString, path_encoding, path));
}

}  // namespace pinion::tcl
