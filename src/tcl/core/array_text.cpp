#include "tcl/core/array_text.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "array/core/placement.hpp"
#include "base/error.hpp"
#include "tcl/core/conversions.hpp"
#include "tcl/core/number_text.hpp"
#include "tcl/core/summary.hpp"

namespace pinion::tcl {
namespace {

constexpr std::int64_t most_listed = std::int64_t{1} << 26;

// Up to here a text fits in a Tcl value, whatever the type and shape.
constexpr std::int64_t most_surely_listed = std::int64_t{1} << 24;

// Commands add a little to a text, as `list` does braces, and Tcl 8.6 panics past 2 GiB.
constexpr std::size_t longest_array_text =
    static_cast<std::size_t>(std::numeric_limits<Tcl_Size>::max()) - (1 << 16);

// Hands out the elements of an array in row-major order.
class ElementReader {
public:
    explicit ElementReader(const Array& array)
        : dense_(dense_on_host(array)), next_(dense_.host_bytes()) {}

    Scalar next() { return {dense_.type(), std::exchange(next_, next_ + size_of(dense_.type()))}; }

private:
    Array dense_;
    const std::byte* next_;
};

// The items of the nested lists, at every level.
std::size_t count_items(const Shape& shape) {
    std::size_t items = 0;
    std::size_t at_level = 1;
    for (const std::int64_t extent : shape) {
        at_level *= static_cast<std::size_t>(extent);
        items += at_level;
    }
    return items;
}

// Gives the end of what it wrote, or null once that is past `limit`, by at most one element.
char* print_level(char* out, const char* limit, const Shape& shape, std::size_t axis,
                  ElementReader& reader) {
    for (std::int64_t i = 0; i < shape[axis]; ++i) {
        if (i > 0) {
            *out++ = ' ';
        }
        if (axis + 1 == shape.size()) {
            out = print_number(out, reader.next());
        } else {
            *out++ = '{';
            out = print_level(out, limit, shape, axis + 1, reader);
            if (out == nullptr) {
                return nullptr;
            }
            *out++ = '}';
        }
        if (out > limit) {
            return nullptr;
        }
    }
    return out;
}

// Gives false if the text is too long for Tcl. The part of its room that it leaves is never
// touched, and so costs no memory.
bool set_listed_text(Tcl_Obj* object, const Array& array) {
    ElementReader reader(array);
    const auto size = static_cast<std::size_t>(array.size());
    const std::size_t longest = longest_number(array.type());
    const std::size_t braces = 2 * (count_items(array.shape()) - size);
    const std::size_t most = std::min(size * (longest + 1) + braces, longest_array_text);
    auto* const text = static_cast<char*>(Tcl_AttemptAlloc(most + longest + 2 * max_rank));
    if (text == nullptr) {
        throw std::bad_alloc();
    }
    char* const end = print_level(text, text + most, array.shape(), 0, reader);
    conversions().printed += array.size();
    if (end == nullptr) {
        Tcl_Free(text);
        return false;
    }
    *end = '\0';
    object->length = static_cast<Tcl_Size>(end - text);
    auto* const fitted = static_cast<char*>(Tcl_AttemptRealloc(text, object->length + 1));
    object->bytes = fitted != nullptr ? fitted : text;
    return true;
}

Obj list_level(const Shape& shape, std::size_t axis, ElementReader& reader) {
    ListBuilder builder;
    for (std::int64_t i = 0; i < shape[axis]; ++i) {
        builder.add(axis + 1 == shape.size() ? make_number(reader.next())
                                             : list_level(shape, axis + 1, reader));
    }
    return builder.list();
}

// A list of 0 and 1 is refused as an index, which these integers must not come to be. Few others
// start with two of those.
bool may_read_as_mask(const Array& array) {
    if (array.type() != DType::int64 || array.storage().may_be_mask()) {
        return false;
    }
    if (!array.storage().is_on_host()) {
        return true;
    }
    const auto* const elements = array.host_data<std::uint64_t>();
    return elements[0] <= 1 && elements[array.strides().back()] <= 1;
}

}  // namespace

void set_text(Tcl_Obj* object, std::string_view text) {
    object->bytes = static_cast<char*>(Tcl_Alloc(text.size() + 1));
    object->length = static_cast<Tcl_Size>(text.size());
    *std::copy(text.begin(), text.end(), object->bytes) = '\0';
}

bool text_is_faithful(const Array& array) {
    if (array.size() == 0) {
        return array.type() == DType::int64 && array.rank() == 1;
    }
    return is_widest(array.type()) && array.size() <= most_surely_listed &&
           array.mark() == Mark::none && array.shape().back() != 1 && !may_read_as_mask(array);
}

void set_array_text(Tcl_Obj* object, const Array& array) noexcept {
    try {
        if (array.size() == 0) {
            set_text(object, "");
        } else if (array.size() > most_listed || !set_listed_text(object, array)) {
            set_text(object, summary_of(array, "too large for text: use save or tobytes"));
        }
    } catch (const std::exception&) {
        // Tcl gives no way to fail while making text. Any other use of the array will say why.
        set_text(object, summary_of(array, "its text could not be made"));
    }
}

Obj make_array_text(const Array& array) {
    Obj object = Tcl_NewObj();
    Tcl_InvalidateStringRep(object.get());
    set_array_text(object.get(), array);
    refuse_summary(text_of(object.get()));
    return object;
}

Obj make_nested_lists(const Array& array) {
    if (array.size() == 0) {
        return ListBuilder().list();
    }
    const std::size_t values = count_items(array.shape());
    if (values > most_values()) {
        throw Error({"LIMIT", "SIZE"}, "shape {} needs {} Tcl values, and the limit is {}",
                    describe(array.shape()), values, most_values());
    }
    ElementReader reader(array);
    return list_level(array.shape(), 0, reader);
}

}  // namespace pinion::tcl
