#pragma once

// What a file holds, where that may be more than one array. All text is UTF-8.

#include <string>
#include <variant>
#include <vector>

#include "array/sparse/matrix.hpp"
#include "base/error.hpp"

namespace pinion {

struct Member;

using Texts = std::vector<std::string>;

/// Items with distinct names, in order. A table is such a list of its columns.
using Members = std::vector<Member>;

using Item = std::variant<Array, std::string, Texts, Members, SparseMatrix>;

struct Member {
    std::string name;
    Item item;
};

/// What an item is, without its elements.
struct Entry {
    std::string name;
    /// That of an array, or a word such as "text".
    std::string type;
    /// Empty for a single value.
    Shape shape;
};

/// The name of an array that was given none.
inline constexpr const char* default_item_name = "data";

/// How deeply members may nest, in a file or in a dict.
inline constexpr int deepest_nesting = 64;

/// Throws `PINION LIMIT DEPTH` past that.
void check_nesting(int depth);

/// The names, with a suffix such as ".1" on each that an earlier one has taken.
Texts without_repeats(Texts names);

/// The first few of the names in quotes, for a message.
std::string list_names(const Texts& names);

/// The error for a name that is not among a file's.
Error absent_name(std::string_view name, const std::vector<Entry>& entries);

/// The names of entries or members.
template <class Named>
Texts names_of(const std::vector<Named>& all) {
    Texts names;
    for (const Named& one : all) {
        names.push_back(one.name);
    }
    return names;
}

/// Gives what `work` gives. Its errors get the name put before them.
template <class Work>
auto naming_item(std::string_view name, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw error.within(quote(name));
    }
}

}  // namespace pinion
