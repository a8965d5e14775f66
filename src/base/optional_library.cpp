#include "base/optional_library.hpp"

#include "base/error.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

/// The archive has its own copies of most libraries. Their files and all their symbols have this
/// prefix, so that they clash with nothing else in the process.
const char* const own_prefix = "pinion_";

void* look_up(const OptionalLibrary& library, const char* symbol) {
    if (void* const own = load_module(own_prefix + std::string(library.name))) {
        return find_symbol(own, (own_prefix + std::string(symbol)).c_str());
    }
    void* const loaded = load_library(library.name, library.version);
    return loaded != nullptr ? find_symbol(loaded, symbol) : nullptr;
}

}  // namespace

bool OptionalLibrary::has(const char* symbol) const {
    return look_up(*this, symbol) != nullptr;
}

void* OptionalLibrary::find(const char* symbol) const {
    void* const address = look_up(*this, symbol);
    if (address == nullptr) {
        throw Error({"LIBRARY", title}, "couldn't load {} (Debian: {}): {}", title, package,
                    library_failure());
    }
    return address;
}

void OptionalLibrary::check_release(Release loaded, Release header) const {
    if (loaded != header) {
        throw Error({"LIBRARY", title}, "couldn't use {} {}.{}: Pinion was built for {}.{}", title,
                    loaded.first, loaded.second, header.first, header.second);
    }
}

}  // namespace pinion
