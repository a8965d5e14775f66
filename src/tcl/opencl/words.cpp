#include "tcl/opencl/words.hpp"

#include <algorithm>

namespace pinion::tcl::opencl {
namespace {

Sizes origin_of(Tcl_Obj* word, const Sizes& extent) {
    return word != nullptr ? sizes_of(word, extent.count, "the origin") : Sizes{extent.count};
}

}  // namespace

cl_ulong choose(std::string_view word, Names names, std::string_view complaint) {
    std::vector<std::string_view> choices;
    for (const Named& named : names) {
        if (named.name == word) {
            return named.value;
        }
        choices.push_back(named.name);
    }
    throw Error({"VALUE", "CHOICE"}, "{} {}: must be {}", complaint, quote(word),
                list_choices(choices));
}

std::string name_in(Names names, cl_ulong value) {
    for (const Named& named : names) {
        if (named.value == value) {
            return std::string(named.name);
        }
    }
    return std::to_string(value);
}

Obj flags_in(Names names, cl_ulong bits) {
    ListBuilder flags;
    for (const Named& named : names) {
        if ((bits & named.value) != 0) {
            flags.add(make_text(named.name));
        }
    }
    return flags.list();
}

Obj byte_array_of(std::string_view bytes) {
    std::byte* storage = nullptr;
    Obj value = make_bytes(bytes.size(), storage);
    bytes.copy(reinterpret_cast<char*>(storage), bytes.size());
    return value;
}

std::size_t count_of(Tcl_Obj* word) {
    const std::int64_t value = integer_of(word);
    if (value < 0) {
        throw Error({"VALUE", "RANGE"}, "expected integer that is not negative but got \"{}\"",
                    value);
    }
    return static_cast<std::size_t>(value);
}

std::size_t total_bytes(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        throw Error({"LIMIT", "SIZE"}, "a size of {} times {} does not fit in 64 bits", count,
                    size);
    }
    return bytes;
}

Interval Interval::within(std::size_t limit, Tcl_Obj* offset, std::size_t length) {
    const std::size_t start = offset != nullptr ? count_of(offset) : 0;
    if (start > limit || length > limit - start) {
        throw Error({"VALUE", "INDEX"}, "{} elements from offset {} do not fit in a length of {}",
                    length, start, limit);
    }
    return {start, length};
}

Interval Interval::within(std::size_t limit, Tcl_Obj* offset, Tcl_Obj* length) {
    if (length != nullptr) {
        return within(limit, offset, count_of(length));
    }
    const std::size_t start = within(limit, offset, std::size_t{0}).offset;
    return {start, limit - start};
}

Shape Sizes::shape() const {
    Shape extents;
    for (std::size_t i = count; i-- > 0;) {
        extents.push_back(static_cast<std::int64_t>(values[i]));
    }
    return extents;
}

std::string Sizes::describe() const {
    std::string text = "{";
    for (std::size_t i = 0; i < count; ++i) {
        text += (i > 0 ? " " : "") + std::to_string(values[i]);
    }
    return text + "}";
}

void Sizes::require_count(std::size_t wanted, std::string_view what) const {
    if (count != wanted) {
        throw Error({"VALUE", "SHAPE"}, "{} needs one integer for each of {} dimensions, not {}",
                    what, wanted, describe());
    }
}

Sizes sizes_of(Tcl_Obj* word) {
    // A launch in a loop must not turn its count into a list and back each time.
    if (is_cached_integer(word)) {
        return {1, {count_of(word)}};
    }
    const Words items = items_of(word);
    if (items.size() == 1) {
        return {1, {count_of(items[0])}};
    }
    Sizes sizes{items.size()};
    if (items.size() > sizes.values.size()) {
        throw Error({"VALUE", "SHAPE"}, "expected at most 3 sizes but got {}", items.size());
    }
    std::transform(items.begin(), items.end(), sizes.values.begin(), count_of);
    return sizes;
}

Sizes sizes_of(Tcl_Obj* word, std::size_t count, std::string_view what) {
    const Sizes sizes = sizes_of(word);
    sizes.require_count(count, what);
    return sizes;
}

Box Box::within(const Sizes& extent, Tcl_Obj* origin, const Sizes& region) {
    const Sizes start = origin_of(origin, extent);
    const auto limits = extent.padded(1);
    const auto lengths = region.padded(1);
    for (std::size_t i = 0; i < limits.size(); ++i) {
        if (start.values[i] > limits[i] || lengths[i] > limits[i] - start.values[i]) {
            throw Error({"VALUE", "INDEX"}, "the region {} at {} does not fit in {}",
                        region.describe(), start.describe(), extent.describe());
        }
    }
    return {start.values, region};
}

Box Box::within(const Sizes& extent, Tcl_Obj* origin, Tcl_Obj* region) {
    if (region != nullptr) {
        return within(extent, origin, sizes_of(region, extent.count, "the region"));
    }
    const Sizes start = origin_of(origin, extent);
    Sizes rest = extent;
    for (std::size_t i = 0; i < extent.count; ++i) {
        rest.values[i] -= std::min(start.values[i], extent.values[i]);
    }
    return within(extent, origin, rest);
}

}  // namespace pinion::tcl::opencl
