// The functions that turn arrays into Tcl's lists and byte arrays, and back.

#include "array/core/placement.hpp"
#include "array/shape/create.hpp"
#include "base/error.hpp"
#include "image/display/contrast.hpp"
#include "lang/functions/function.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/array_value.hpp"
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

Foreign to_pixels(const Array& image) {
    using namespace display;
    const Array picture = to_eight_bits(as_picture(image), {});
    ListBuilder pixels;
    pixels.put("width", make_integer(picture.extent(1)))
        .put("height", make_integer(picture.extent(0)))
        .put("channels", make_integer(picture.extent(2)))
        .put("data", object_of(to_bytes(picture)));
    return foreign_of(pixels.list().get());
}

Array image_of(const Value& bytes, std::int64_t width, std::int64_t height, std::int64_t channels) {
    const Shape shape = channels == 1 ? Shape{height, width} : Shape{height, width, channels};
    return from_bytes(bytes, DType::uint8, shape)
        .with_channels(channels != 1)
        .with_alpha(channels == 2 || channels == 4);
}

Array image_of_dict(const Obj& pixels) {
    refuse_large_keys(pixels.get(), {"VALUE", "LIST"});
    const auto entry = [&](std::string_view key) {
        Tcl_Obj* value = nullptr;
        if (find_array(pixels.get()) != nullptr ||
            Tcl_DictObjGet(nullptr, pixels.get(), make_text(key).get(), &value) != TCL_OK ||
            value == nullptr) {
            throw Error({"VALUE", "LIST"},
                        "expected a dict of width, height, channels and data, but found no {}",
                        key);
        }
        return value;
    };
    const std::int64_t width = integer_of(entry("width"));
    const std::int64_t height = integer_of(entry("height"));
    const std::int64_t channels = integer_of(entry("channels"));
    return image_of(foreign_of(entry("data")), width, height, channels);
}

Array from_pixels(const Value& pixels, std::optional<std::int64_t> width,
                  std::optional<std::int64_t> height, std::optional<std::int64_t> channels) {
    if (width && height && channels) {
        return image_of(pixels, *width, *height, *channels);
    }
    if (width || height || channels) {
        throw Error({"USAGE"}, "give a dict alone, or bytes with width, height and channels");
    }
    return image_of_dict(object_of(pixels));
}

constexpr std::array exchange_rows{
    function<to_list>("tolist", "a", "Nested Tcl lists of plain numbers, whatever the size."),
    function<to_bytes>("tobytes", "a",
                       "The elements as a byte array, in row-major and the machine's byte order."),
    function<from_bytes>("frombytes", "bytes, type, extent...=",
                         "The array that a byte array holds; a vector if no extent is given."),
    function<to_pixels>("topixels", "img",
                        "A dict of width, height, channels and data, with a byte for each sample."),
    function<from_pixels>("frompixels", "pixels, width=, height=, channels=",
                          "The uint8 image in such a dict, or in bytes with those three sizes."),
};

}  // namespace

extern const FunctionGroup exchange_functions{"Lists and bytes", exchange_rows};

}  // namespace pinion::tcl
