#include "array/indexing/points.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/create.hpp"
#include "array/shape/join.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/algebra.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/parts.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/functions/origins.hpp"
#include "lang/functions/triples.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

Array reshape_to(const Array& a, Shape shape) {
    auto* const open = std::find(shape.begin(), shape.end(), -1);
    if (open != shape.end()) {
        const Shape given = shape;
        *open = 1;
        const bool has_second = std::find(open, shape.end(), -1) != shape.end();
        const std::int64_t rest = has_second ? 0 : checked_size(shape);
        if (rest == 0 || a.size() % rest != 0) {
            throw Error({"VALUE", "SHAPE"}, "can't reshape {} elements to {}: {}", a.size(),
                        describe(given),
                        has_second ? "only one extent may be -1" : "no one extent fits for -1");
        }
        *open = a.size() / rest;
    }
    return reshape(a, shape);
}

template <const Operation& Keeps>
Array triangle(const Array& a, std::int64_t k) {
    if (a.rank() < 2) {
        throw Error({"VALUE", "SHAPE"}, "expected a matrix but got shape {}", describe(a.shape()));
    }
    const Array above = grid(a.shape(), a.rank() - 1) - grid(a.shape(), a.rank() - 2);
    return where(apply(Keeps, above, k), a, Array(Scalar(a.type())));
}

Array outer(const Array& a, const Array& b) {
    return reshape(a, {a.size(), 1}) * reshape(b, {1, b.size()});
}

Value at(const Array& a, const std::vector<Array>& positions) {
    return plain(select_points(a, positions));
}

Array slice(const Array& a, const Value& triples, const Dialect& dialect) {
    return selection(select(a, slices_from_triples(triples)), dialect);
}

Array diag(const AnyMatrix& a, std::int64_t k, const Dialect& dialect) {
    const auto* matrix = std::get_if<SparseMatrix>(&a);
    return matrix != nullptr ? diagonal(*matrix, k)
                             : diagonal(oriented(std::get<Array>(a), dialect), k);
}

// By halves, so that no piece is copied once for each of the others.
SparseMatrix join_as_sparse(std::span<const AnyMatrix> pieces, std::size_t axis) {
    const std::size_t half = pieces.size() / 2;
    return half == 0 ? to_sparse(pieces.front())
                     : sparse_join(join_as_sparse(pieces.first(half), axis),
                                   join_as_sparse(pieces.subspan(half), axis), axis);
}

// The result is sparse if any piece is.
template <std::size_t Axis>
Value concatenate_all(const std::vector<AnyMatrix>& pieces) {
    std::vector<Array> arrays;
    for (const AnyMatrix& piece : pieces) {
        if (!std::holds_alternative<Array>(piece)) {
            return join_as_sparse(pieces, Axis);
        }
        arrays.push_back(to_dense(piece));
    }
    return concatenate_many(arrays, Axis);
}

Array stack_all(const std::vector<Array>& arrays) {
    return stack(arrays);
}

Array pad_with(const Array& a, const Array& width, Border border, const Array& value) {
    if (is_exact(a.type()) && !is_exact(value.type()) && any_of(cast(value, a.type()) != value)) {
        throw Error({"VALUE", "RANGE"}, "the value does not fit in {}: convert the array to reals",
                    name_of(a.type()));
    }
    // A matrix has a row of before and after for each axis; otherwise both sides are alike.
    const bool has_sides = width.rank() == 2 && width.extent(1) == 2;
    const auto side = [&](std::int64_t which) {
        const Dims widths = Value(has_sides ? layer(width, 1, which) : width).whole_numbers();
        return widths.size() == 1 ? Dims::filled(spatial_rank(a), widths[0]) : widths;
    };
    return pad(a, side(0), side(1), border, value);
}

constexpr std::array rearranging_rows{
    function<reshape_to>("reshape", "a, extent...",
                         "The same elements, in row-major order, in another shape. An extent of -1 "
                         "takes what is left.",
                         subcommand),
    function<flat>("flat", "a", "The elements as one vector, in row-major order."),
    function<squeeze>("squeeze", "a", "The array without its axes of extent 1."),
    function<stretch>("stretch", "a, extent...",
                      "A view that repeats the array to fill a shape, aligning last axes."),
    function<transposed>("transpose", "a, i=0, j=1", "The array with two axes swapped.",
                         subcommand),
    function<adjoint>("adjoint", "a, i=0, j=1", "The complex conjugate of the transpose.",
                      subcommand),
    function<permute>("permute", "a, axis...", "The array with its axes in the given order."),
    function<slice>("slice", "a, triples",
                    "The part that a {start stop step} for each axis selects.", subcommand),
    function<at>("at", "a, index...",
                 "The values at points, given by an array of positions for each axis. It may also "
                 "be assigned to."),
    function<flip>("flip", "a, axis=0", "The array reversed along one axis or several."),
    function<roll>(
        "roll", "a, shift, axis=0",
        "The array shifted along one axis or several; what leaves one end enters at the other."),
    function<pad_with>("pad", "a, width, border=\"constant\", value=0",
                       "The array with a margin: one width, one for each axis, or a {before after} "
                       "for each axis."),
    function<tile>("tile", "a, count...",
                   "The array repeated along each axis, aligning last axes."),
    function<concatenate>("concat", "a, b, axis",
                          "Two arrays joined along an axis; the rank means a new one.", subcommand),
    function<concatenate_all<0>>("vstack", "a...", "Arrays joined along axis 0.", command),
    function<concatenate_all<1>>("hstack", "a...", "Arrays joined along axis 1.", command),
    function<stack_all>("stack", "a...", "Arrays of one shape, along a new first axis."),
    function<diag>(
        "diag", "a, k=0",
        "A matrix's diagonal k above the main one; or a matrix with a vector k below it.",
        subcommand),
    function<triangle<op::greater_equal>>("triu", "a, k=0",
                                          "The matrix with zeros below its diagonal k."),
    function<triangle<op::less_equal>>("tril", "a, k=0",
                                       "The matrix with zeros above its diagonal k."),
    function<outer>("outer", "a, b", "The matrix of each element of a times each of b."),
};

}  // namespace

std::vector<Index> slices_from_triples(const Value& triples) {
    const Array table = triples.array();
    if (table.rank() != 2 || table.extent(1) != 3 || table.extent(0) > std::int64_t{max_rank}) {
        throw Error({"VALUE", "INDEX"},
                    "expected a list of {{start stop step}}, one for each axis");
    }
    std::vector<Index> slices;
    for (std::int64_t row = 0; row < table.extent(0); ++row) {
        const Dims triple = item_at(table, row).whole_numbers();
        slices.emplace_back(
            Slice{Bound::by_sign(triple[0]), Bound::by_sign(triple[1]), triple[2], false});
    }
    return slices;
}

extern const FunctionGroup rearranging_functions{
    .title = "Rearranging arrays", .functions = rearranging_rows, .keeps_masks = true};

}  // namespace pinion
