#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/moments.hpp"
#include "array/reduce/products.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/multiply.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "lang/functions/origins.hpp"

namespace pinion {
namespace {

template <Reduction Which>
Value reduced(const Array& a, const Axes& axes) {
    return plain(reduce(Which, a, axes));
}

Value sum_of(const AnyMatrix& a, const Axes& axes) {
    const auto* matrix = std::get_if<SparseMatrix>(&a);
    return matrix != nullptr ? plain(sum_along(*matrix, axes))
                             : reduced<Reduction::sum>(std::get<Array>(a), axes);
}

// VecTcl refuses these two on an empty array.
template <Reduction Which>
Value tested(const Array& a, const Axes& axes) {
    if (reduced_count(a.shape(), axes) == 0) {
        throw Error({"VALUE", "EMPTY"}, "an empty array has nothing to test");
    }
    return reduced<Which>(a, axes);
}

template <auto Statistic>
Value along(const Array& a, const Axes& axes) {
    return plain(Statistic(a, axes));
}

// As an index, the -1 that stands for no number would pick the last element.
template <auto Search>
Value position_of(const Array& a, const Axes& axes) {
    const Array found = Search(a, axes);
    evaluate(found);
    if (any_of(found < 0)) {
        throw Error({"VALUE", "EMPTY"},
                    "there is only NaN to search along the axis: leave out where all(isnan(a)) "
                    "holds, or fill it with where");
    }
    return plain(found);
}

template <Reduction Which, const Operation& Pairwise>
Value extreme(std::vector<Array> arrays, const std::optional<Axes>& axes, const Dialect& dialect) {
    if (arrays.size() == 1) {
        if (!axes && !dialect.ignores_ones) {
            check_default_axis(Pairwise.name, arrays[0]);
        }
        return reduced<Which>(arrays[0], axes.value_or(Axes{0}));
    }
    if (axes) {
        throw Error({"USAGE"}, "{} takes an axis only with one array", Pairwise.name);
    }
    pair_up(arrays, dialect);
    Array result = arrays[0];
    for (std::size_t i = 1; i < arrays.size(); ++i) {
        result = apply(Pairwise, result, arrays[i]);
    }
    return result;
}

template <Nans Treatment>
Value mean_of(const Array& a, const Axes& axes) {
    return plain(average(sample_of(a, axes, Treatment)));
}

template <auto Spread, Nans Treatment>
Value spread_of(const Array& a, const Axes& axes, std::int64_t correction) {
    return plain(Spread(sample_of(a, axes, Treatment), correction));
}

Value population_deviation(const Array& a, const Axes& axes) {
    return plain(standard_deviation({a, axes}, 0));
}

// Beside an array of more axes, a vector lies along the axis of the products.
Array laid_along(const Array& operand, const Array& other, const Axes& axes) {
    if (operand.rank() != 1 || operand.is_scalar() || other.rank() == 1 || axes.size() != 1) {
        return operand;
    }
    const std::size_t axis = resolve_axis(axes[0], other.rank());
    if (operand.size() != other.extent(axis)) {
        throw Error({"VALUE", "SHAPE"}, "a vector of {} does not match axis {} of {}",
                    operand.size(), axis, describe(other.shape()));
    }
    Shape shape = other.shape();
    std::fill(shape.begin(), shape.end(), 1);
    shape[axis] = operand.size();
    return reshape(operand, shape);
}

Value dot_of(const Array& a, const Array& b, const Axes& axes) {
    if (b.is_row() && axes == Axes{0}) {
        check_default_axis("dot", b);
    }
    return plain(dot(laid_along(a, b, axes), laid_along(b, a, axes), axes));
}

Value norm_of(const Array& a, const Axes& axes, double order) {
    return plain(norm(a, axes, order));
}

Value are_equal(const Array& a, const Array& b) {
    return a.shape() == b.shape() && !any_of(a != b) ? 1 : 0;
}

constexpr std::array reduction_rows{
    function<sum_of>("sum", "a, axis=0", "The sum; 64-bit for integers.", subcommand),
    function<along<product_of>>("prod", "a, axis=0", "The product; 64-bit for integers."),
    keeping_masks(function<extreme<Reduction::minimum, op::minimum>>(
        "min", "a..., axis=", "The least along axis 0 of one array, or elementwise of several.",
        command)),
    keeping_masks(function<extreme<Reduction::maximum, op::maximum>>(
        "max", "a..., axis=", "The greatest along axis 0 of one array, or elementwise of several.",
        command)),
    function<reduced<Reduction::minimum>>("axismin", "a, axis=0", "The least.", subcommand),
    function<reduced<Reduction::maximum>>("axismax", "a, axis=0", "The greatest.", subcommand),
    function<along<argmin>>("argmin", "a, axis=0",
                            "The index of the first least element, or of the first NaN."),
    function<along<argmax>>("argmax", "a, axis=0",
                            "The index of the first greatest element, or of the first NaN."),
    function<mean_of<Nans::propagate>>("mean", "a, axis=0", "The mean.", subcommand),
    function<spread_of<variance, Nans::propagate>>("var", "a, axis=0, *, correction=1",
                                                   "The variance, dividing by n - correction."),
    function<spread_of<standard_deviation, Nans::propagate>>(
        "std", "a, axis=0, *, correction=1", "The standard deviation, dividing by n - correction.",
        subcommand),
    function<population_deviation>("std1", "a, axis=0", "The standard deviation, dividing by n.",
                                   subcommand),
    function<tested<Reduction::all>>("all", "a, axis=0", "Whether every element is non-zero.",
                                     subcommand),
    function<tested<Reduction::any>>("any", "a, axis=0", "Whether some element is non-zero.",
                                     subcommand),
    function<along<count_nonzero>>("count", "a, axis=0", "The number of non-zero elements."),
    function<dot_of>("dot", "a, b, axis=0", "The sum of conj(a) .* b."),
    function<norm_of>("norm", "a, axis=0, *, order=2",
                      "The p-norm of that order, which may be Inf."),
    function<are_equal>("equal", "a, b", "1 if the shapes and all the elements are equal, else 0."),
    function<along<nan_sum>>("nansum", "a, axis=0", "The sum of what is not NaN."),
    function<along<nan_product>>("nanprod", "a, axis=0", "The product of what is not NaN."),
    function<along<nan_minimum>>("nanmin", "a, axis=0", "The least of what is not NaN."),
    function<along<nan_maximum>>("nanmax", "a, axis=0", "The greatest of what is not NaN."),
    function<position_of<nan_argmin>>("nanargmin", "a, axis=0",
                                      "The index of the least of what is not NaN."),
    function<position_of<nan_argmax>>("nanargmax", "a, axis=0",
                                      "The index of the greatest of what is not NaN."),
    function<mean_of<Nans::skip>>("nanmean", "a, axis=0", "The mean of what is not NaN."),
    function<spread_of<variance, Nans::skip>>("nanvar", "a, axis=0, *, correction=1",
                                              "The variance of what is not NaN."),
    function<spread_of<standard_deviation, Nans::skip>>(
        "nanstd", "a, axis=0, *, correction=1", "The standard deviation of what is not NaN."),
};

}  // namespace

extern const FunctionGroup reduction_functions{
    .title = "Reductions", .functions = reduction_rows, .reduces = true};

}  // namespace pinion
