#include "array/operations/elementwise.hpp"
#include "array/reduce/reduce.hpp"
#include "array/shape/join.hpp"
#include "array/shape/rearrange.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "lang/functions/image/row.hpp"
#include "lang/functions/origins.hpp"
#include "lang/functions/triples.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

Array slice(const Array& a, const Value& triples, const Dialect& dialect) {
    return selection(select(a, slices_from_triples(triples)), dialect);
}

Array diag(const Array& a, std::int64_t k, const Dialect& dialect) {
    return diagonal(oriented(a, dialect), k);
}

template <std::int64_t Axis>
Array concatenate_all(const std::vector<Array>& arrays) {
    Array result = arrays.front();
    for (std::size_t i = 1; i < arrays.size(); ++i) {
        result = concatenate(result, arrays[i], Axis);
    }
    return result;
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
    function<reshape>("reshape", "a, extent...",
                      "The same elements, in row-major order, in another shape.", subcommand),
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
