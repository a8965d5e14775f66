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

constexpr std::array creation_rows{
    function<checked>("create", "a", "The array that a list of numbers is.", subcommand),
    function<constfill>("constfill", "x, extent..., type=",
                        "An array of x, float64 unless x is complex.", subcommand),
    function<zeros>("zeros", "extent..., type=\"float64\"", "An array of zeros.", command),
    function<ones>("ones", "extent..., type=\"float64\"", "An array of ones.", command),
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
};

}  // namespace

extern const FunctionGroup creation_functions{"Creating arrays", creation_rows};

}  // namespace pinion
