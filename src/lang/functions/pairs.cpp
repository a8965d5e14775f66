#include "array/table/pairs.hpp"
#include "lang/functions/function.hpp"

namespace pinion {
namespace {

Value covariance_along(const Array& a, const std::optional<Array>& b, std::int64_t axis,
                       std::int64_t correction) {
    return plain(covariance(a, b, axis, correction));
}

Value correlation_along(const Array& a, const std::optional<Array>& b, std::int64_t axis) {
    return plain(correlation_coefficients(a, b, axis));
}

Value cross_along(const Array& a, const Array& b, std::int64_t axis) {
    return plain(cross_product(a, b, axis));
}

constexpr std::array pair_rows{
    function<covariance_along>("cov", "a, b=, *, axis=0, ddof=1",
                               "The covariances of variables that are observed along an axis."),
    function<correlation_along>("corrcoef", "a, b=, *, axis=0",
                                "Pearson's correlation coefficients of those variables."),
    function<cross_along>("cross", "a, b, axis=-1",
                          "The cross products of the vectors that lie along an axis."),
};

}  // namespace

extern const FunctionGroup pair_functions{"Covariance and cross products", pair_rows};

}  // namespace pinion
