#include "array/indexing/index.hpp"
#include "base/error.hpp"
#include "lang/functions/channel_mark.hpp"
#include "lang/functions/origins.hpp"

namespace pinion {
namespace {

// What an array and a sparse matrix both have.
struct Outline {
    Shape shape;
    DType type;
};

}  // namespace

template <>
Outline from_value(const Value& value) {
    return std::visit([](const auto& a) { return Outline{a.shape(), a.type()}; }, value.matrix());
}

namespace {

// A list, so that `rows, columns = shape(a)` may take it apart.
Value shape(const Outline& a) {
    return a.shape.size() == 1 ? Value(a.shape[0]) : List(a.shape.begin(), a.shape.end());
}

std::size_t dimensions(const Outline& a) {
    return a.shape.size();
}

std::int64_t row_count(const Outline& a) {
    return a.shape[0];
}

std::int64_t column_count(const Outline& a) {
    return a.shape.size() > 1 ? a.shape[1] : 1;
}

std::int64_t element_count(const Outline& a) {
    return a.shape.product();
}

std::string_view dtype(const Outline& a) {
    return name_of(a.type);
}

Value channels(const Array& a) {
    return a.has_channels() ? a.shape().back() : 0;
}

Value is_translucent(const Array& a) {
    return std::int64_t{has_alpha(a) ? 1 : 0};
}

Array with_channels(const Array& a, ChannelMark channels) {
    return marked(a, channels);
}

Value get(const Array& a, const Dims& position) {
    if (position.size() != a.rank()) {
        throw Error({"VALUE", "INDEX"}, "expected {} indices for shape {} but got {}", a.rank(),
                    describe(a.shape()), position.size());
    }
    return plain(select(a, std::vector<Index>(position.begin(), position.end())));
}

constexpr std::array inspection_rows{
    function<shape>("shape", "a", "The extents of the axes.", subcommand),
    function<dimensions>("dimensions", "a", "The number of axes.", subcommand),
    function<row_count>("rows", "a", "The first extent.", command),
    function<column_count>("cols", "a", "The second extent, or 1.", command),
    function<element_count>("size", "a", "The number of elements."),
    function<dtype>("dtype", "a", "The name of the element type."),
    function<channels>("channels", "a",
                       "The extent of the last axis if that holds an image's channels, else 0."),
    function<with_channels>(
        "with_channels", "a, channels=1",
        "The array with its last axis marked as channels: 1, 0, \"alpha\" or \"plain\"."),
    function<is_translucent>("has_alpha", "a", "Whether the last of an image's channels is alpha."),
    function<get>("get", "a, index...", "One element, by an index for each axis.", subcommand),
};

}  // namespace

extern const FunctionGroup inspection_functions{"Inspecting arrays", inspection_rows};

}  // namespace pinion
