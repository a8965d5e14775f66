#include "io/item.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace pinion {

void check_nesting(int depth) {
    if (depth > deepest_nesting) {
        throw Error({"LIMIT", "DEPTH"}, "it is nested more than {} deep, or lies within itself",
                    deepest_nesting);
    }
}

Texts without_repeats(Texts names) {
    const std::unordered_set<std::string> given(names.begin(), names.end());
    std::unordered_map<std::string, std::size_t> suffixes;
    for (std::string& name : names) {
        const auto [entry, is_first] = suffixes.try_emplace(name, 0);
        while (!is_first && given.contains(name)) {
            name = fmt::format("{}.{}", entry->first, ++entry->second);
        }
    }
    return names;
}

std::string list_names(const Texts& names) {
    constexpr std::size_t most_listed = 20;
    std::string list = names.empty() ? "none" : "";
    for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i) {
        list += (i > 0 ? ", " : "") + quote(names[i]);
    }
    return names.size() > most_listed ? list + ", ..." : list;
}

Error absent_name(std::string_view name, const std::vector<Entry>& entries) {
    return Error({"FILE", "NAME"}, "nothing in it is named {}: the names are {}", quote(name),
                 list_names(names_of(entries)));
}

}  // namespace pinion
