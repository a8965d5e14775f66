#include "base/optional_library.hpp"

#include "base/error.hpp"
#include "base/system_libraries.hpp"

namespace pinion {

bool OptionalLibrary::is_installed() const {
    return load_library(name, version) != nullptr;
}

void* OptionalLibrary::find(const char* symbol) const {
    void* const library = load_library(name, version);
    void* const address = library != nullptr ? find_symbol(library, symbol) : nullptr;
    if (address == nullptr) {
        throw Error({"LIBRARY", title}, "couldn't load {} (Debian: {}): {}", title, package,
                    library_failure());
    }
    return address;
}

}  // namespace pinion
