#include "array/operations/elementwise.hpp"
#include "array/shape/create.hpp"
#include "array/shape/sequences.hpp"
#include "array/shape/views.hpp"
#include "lang/functions/function.hpp"
#include "lang/functions/origins.hpp"
#include "lang/functions/real_number.hpp"

namespace pinion {
namespace {

Array checked(const Array& a) {
    return a;
}

Array constfill(const Scalar& x, const Shape& shape, std::optional<DType> type) {
    const DType usual = is_complex(x.type()) ? DType::complex128 : DType::float64;
    return full(adopt(Array(x), type.value_or(usual)).item(), shape);
}

Array zeros(const Shape& shape, DType type) {
    return full(Scalar(type), shape);
}

Array ones(const Shape& shape, DType type) {
    return full(Scalar(1).cast(type), shape);
}

Array identity(std::int64_t rows, std::optional<std::int64_t> columns, DType type,
               const Dialect& dialect) {
    const Array matrix = eye(rows, columns.value_or(rows), type);
    return dialect.ignores_ones && matrix.extent(1) == 1 ? flat(matrix) : matrix;
}

Array linspace(const Value& start, const Value& stop, std::int64_t count, DType type) {
    return evenly_spaced(real_number(start), real_number(stop), count, type);
}

Array arange(const Value& first, const std::optional<Value>& second, const Value& step,
             std::optional<DType> type) {
    return stepped_range(second ? real_number(first) : Scalar(0),
                         real_number(second.value_or(first)), real_number(step), type);
}

Array index_grid(const Shape& shape, std::int64_t axis, DType type) {
    checked_size(shape);
    const std::size_t along = resolve_axis(axis, shape.size());
    return along_axis(cast(positions(shape[along]), type), along, shape);
}

template <int Fill>
Array filled_like(const Array& a, std::optional<DType> type) {
    const Array elements = full(Scalar(Fill).cast(type.value_or(a.type())), a.shape());
    return elements.with_mark(a.mark());
}

// The copies cost nothing where they fuse, and a script may write to them.
List meshgrid(const std::vector<Array>& vectors, const std::string& indexing) {
    const bool swaps = choose("indexing", indexing, {"xy", "ij"}) == 0 && vectors.size() > 1;
    const auto axis_of = [&](std::size_t i) { return swaps && i < 2 ? 1 - i : i; };
    Shape shape;
    for (std::size_t axis = 0; axis < vectors.size(); ++axis) {
        shape.push_back(vectors[axis_of(axis)].size());
    }
    checked_size(shape);
    List grids;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        const Array vector = as_vector(vectors[i], "each argument of meshgrid");
        grids.emplace_back(copy(along_axis(vector, axis_of(i), shape)));
    }
    return grids;
}

constexpr std::array creation_rows{
    function<checked>("create", "a", "The array that a list of numbers is.", subcommand),
    function<constfill>("constfill", "x, extent..., type=",
                        "An array of x, float64 unless x is complex.", subcommand),
    function<zeros>("zeros", "extent..., type=\"float64\"", "An array of zeros.", command),
    function<ones>("ones", "extent..., type=\"float64\"", "An array of ones.", command),
    function<filled_like<0>>("zeros_like", "a, *, type=", "Zeros with the shape and type of a."),
    function<filled_like<1>>("ones_like", "a, *, type=", "Ones with the shape and type of a."),
    function<identity>("eye", "m, n=, *, type=\"float64\"", "The m by n identity matrix.",
                       subcommand),
    function<linspace>("linspace", "start, stop, n, *, type=\"float64\"",
                       "n evenly spaced values from start to stop, both included.", command),
    function<arange>(
        "arange", "start, stop=, step=1, *, type=",
        "start, start + step and so on, short of stop; with one argument, from 0 up to it."),
    function<index_grid>(
        "grid", "shape, axis, *, type=\"int64\"",
        "Each element's index along an axis, as a view that stores only one vector."),
    function<meshgrid>("meshgrid", "x..., indexing=\"xy\"",
                       "For each vector, its value at each point of their grid. x runs along rows, "
                       "unless indexing is ij."),
};

}  // namespace

extern const FunctionGroup creation_functions{"Creating arrays", creation_rows};

}  // namespace pinion
