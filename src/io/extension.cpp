#include "io/extension.hpp"

#include <algorithm>

namespace pinion {

std::string extension_of(const std::string& path) {
    const std::size_t dot = path.find_last_of("./");
    if (dot == std::string::npos || path[dot] != '.') {
        return {};
    }
    std::string extension = path.substr(dot);
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
    return extension;
}

std::string two_extensions_of(const std::string& path) {
    const std::string last = extension_of(path);
    return extension_of(path.substr(0, path.size() - last.size())) + last;
}

Error unknown_extension(const std::string& path, const std::vector<std::string_view>& known) {
    return Error({"FILE", "FORMAT"}, "couldn't write \"{}\": the name must end in {}", path,
                 list_choices(known));
}

}  // namespace pinion
