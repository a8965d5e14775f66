#include "lang/parse/suggestion.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"

namespace pinion {
namespace {

/// The fewest letters to add, drop or change that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < b.size(); ++i) {
            const std::size_t changed = diagonal + (letter == b[i] ? 0 : 1);
            diagonal = row[i + 1];
            row[i + 1] = std::min({changed, row[i] + 1, row[i + 1] + 1});
        }
    }
    return row.back();
}

/// Whether `known` is some of the words of `name`, as in another library's `binary_fill_holes`.
bool has_words(std::string_view name, std::string_view known) {
    return fmt::format("_{}_", name).find(fmt::format("_{}_", known)) != std::string::npos;
}

}  // namespace

std::string suggest_function(const FunctionTable& functions, std::string_view name) {
    if (const std::string_view hint = translate_function(name); !hint.empty()) {
        return std::string(hint);
    }
    // Any name of three letters is near some other.
    constexpr std::size_t shortest = 4;
    constexpr std::size_t longest = 64;
    constexpr std::size_t most_suggestions = 3;
    if (name.size() < shortest || name.size() > longest) {
        return {};
    }
    const std::size_t most_edits = name.size() < 7 ? 1 : 2;
    std::vector<std::pair<std::size_t, std::string>> near;
    for (const Builtin& builtin : functions.all()) {
        const std::string_view known = builtin.row().name;
        const std::size_t edits = edit_distance(name, known);
        if (edits <= most_edits || has_words(name, known)) {
            near.emplace_back(edits, quote(known));
        }
    }
    if (near.empty()) {
        return {};
    }
    std::sort(near.begin(), near.end());
    near.resize(std::min(near.size(), most_suggestions));
    std::vector<std::string_view> names;
    names.reserve(near.size());
    for (const auto& [edits, quoted] : near) {
        names.push_back(quoted);
    }
    return fmt::format("did you mean {}?", list_choices(names));
}

}  // namespace pinion
