// The functions that turn arrays into Tcl's lists and byte arrays, and back.

#include "array/create.hpp"
#include "array/placement.hpp"
#include "base/error.hpp"
#include "lang/function.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/pinion/values.hpp"

namespace pinion::tcl {
namespace {

Foreign to_list(const Array& a) {
    return foreign_of(make_nested_lists(a).get());
}

Foreign to_bytes(const Array& a) {
    std::byte* bytes = nullptr;
    const Obj object = make_bytes(a.bytes(), bytes);
    copy_to_memory(a, bytes);
    return foreign_of(object.get());
}

Array from_bytes(const Value& value, DType type, const std::optional<Shape>& extents) {
    const Obj object = object_of(value);
    const std::span<const std::byte> bytes = bytes_of(object.get());
    const Shape shape =
        extents.value_or(Shape{static_cast<std::int64_t>(bytes.size() / size_of(type))});
    const std::size_t needed = static_cast<std::size_t>(checked_size(shape)) * size_of(type);
    if (needed != bytes.size()) {
        throw Error({"VALUE", "SHAPE"}, "{} elements of type {} need {} bytes, but there are {}",
                    describe(shape), name_of(type), needed, bytes.size());
    }
    return from_memory(bytes.data(), type, shape);
}

constexpr std::array rows{
    function<to_list>("tolist", "a", "Nested Tcl lists of plain numbers, whatever the size."),
    function<to_bytes>("tobytes", "a",
                       "The elements as a byte array, in row-major and the machine's byte order."),
    function<from_bytes>("frombytes", "bytes, type, extent...=",
                         "The array that a byte array holds; a vector if no extent is given."),
};

}  // namespace

extern const FunctionGroup exchange_functions{"Lists and bytes", rows};

}  // namespace pinion::tcl
