#include "tcl/opencl/program/compiler_options.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "tcl/core/encoding.hpp"

namespace pinion::tcl::opencl {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Takes one option off the front of `text`. Blanks between double quotes do not end it.
std::string_view take_option(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    bool is_quoted = false;
    std::size_t length = 0;
    for (; length < text.size(); ++length) {
        if (!is_quoted && blanks.find(text[length]) != std::string_view::npos) {
            break;
        }
        is_quoted = is_quoted != (text[length] == '"');
    }
    const std::string_view option = text.substr(0, length);
    text.remove_prefix(length);
    return option;
}

}  // namespace

void CompilerOptions::add(std::string_view word) {
    if (awaiting_value_ == "-I") {
        add_option(word);
        return;
    }
    for (std::string_view option = take_option(word); !option.empty(); option = take_option(word)) {
        add_option(option);
    }
}

const std::string& CompilerOptions::text() const {
    if (!awaiting_value_.empty()) {
        throw Error({"USAGE"}, "value for {} missing", quote(awaiting_value_));
    }
    return text_;
}

void CompilerOptions::add_option(std::string_view option) {
    const std::string whole = std::exchange(awaiting_value_, "") + std::string(option);
    if (whole == "-I" || whole == "-D") {
        awaiting_value_ = whole;
    } else if (whole.starts_with("-I")) {
        add_folder(std::string_view(whole).substr(2));
    } else {
        append(utf8_of(whole));
    }
}

void CompilerOptions::add_folder(std::string_view folder) {
    if (folder.size() >= 2 && folder.starts_with('"') && folder.ends_with('"')) {
        folder = folder.substr(1, folder.size() - 2);
    }
    const std::string path = path_bytes_of(folder);
    const bool is_plain = path.find_first_of(" \t\r\n\"") == std::string::npos;
    append("-I" + (is_plain ? path : aliases_.emplace_back(path).name()));
}

void CompilerOptions::append(std::string_view option) {
    text_.append(text_.empty() ? "" : " ").append(option);
}

}  // namespace pinion::tcl::opencl
