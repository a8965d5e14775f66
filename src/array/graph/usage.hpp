#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// How an array, and the deferred arrays that it is computed from, use one storage.
struct Usage {
    /// The arrays among them that hold the storage.
    std::size_t references = 0;
    /// Whether nothing else holds the deferred arrays that read the storage. Anything that did
    /// would later see what was written to it in the meantime.
    bool is_private = true;
    /// Whether some element of the written part is read for any other position than its own.
    bool overlaps = false;
};

/// `written` is the part of `storage` that is about to get the elements of `value`.
Usage usage_of(const Storage& storage, const Array& value, const Layout& written);

}  // namespace pinion
