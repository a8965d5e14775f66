#pragma once

// Libraries that only some functions need. They are loaded on first use, so that the package
// starts quickly, and works where they are not installed.

#include <string_view>
#include <utility>

namespace pinion {

struct OptionalLibrary {
    /// As messages and the error code `PINION LIBRARY title` name it.
    std::string_view title;
    /// Its file's name without "lib", and the version of its interface.
    std::string_view name;
    int version;
    /// The Debian package that has it.
    std::string_view package;

    /// Whether it is installed, and has the function or variable.
    bool has(const char* symbol) const;

    /// The address of a function or a variable. Throws if there is none.
    void* find(const char* symbol) const;

    /// A major and a minor version.
    using Release = std::pair<int, int>;

    /// Throws unless they are the same. For a library whose structures change between releases,
    /// which its file's name may not show.
    void check_release(Release loaded, Release header) const;
};

template <class Symbol, class Site>
Symbol* cached_symbol(const OptionalLibrary& library, const char* name, Site /*one_for_each_use*/) {
    static auto* const symbol = reinterpret_cast<Symbol*>(library.find(name));
    return symbol;
}

/// What the library's header declares as `name`: `PINION_FROM(sndfile, sf_close)(file)`.
#define PINION_FROM(library, name) (*cached_symbol<decltype(::name)>(library, #name, [] {}))

}  // namespace pinion
