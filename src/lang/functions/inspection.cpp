#include "array/indexing/index.hpp"
#include "base/error.hpp"
#include "lang/functions/channel_mark.hpp"
#include "lang/functions/origins.hpp"

namespace pinion {
namespace {

// A list, so that `rows, columns = shape(a)` may take it apart.
Value shape(const Array& a) {
    return a.rank() == 1 ? Value(a.size()) : List(a.shape().begin(), a.shape().end());
}

std::size_t dimensions(const Array& a) {
    return a.rank();
}

std::int64_t row_count(const Array& a) {
    return a.extent(0);
}

std::int64_t column_count(const Array& a) {
    return a.rank() > 1 ? a.extent(1) : 1;
}

std::int64_t element_count(const Array& a) {
    return a.size();
}

std::string_view dtype(const Array& a) {
    return name_of(a.type());
}

Value channels(const Array& a) {
    return a.has_channels() ? a.shape().back() : 0;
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
        "The array with its last axis marked as channels, or with 0, unmarked."),
    function<get>("get", "a, index...", "One element, by an index for each axis.", subcommand),
};

}  // namespace

extern const FunctionGroup inspection_functions{"Inspecting arrays", inspection_rows};

}  // namespace pinion
