#include "array/core/placement.hpp"
#include "array/operations/elementwise.hpp"
#include "array/sparse/convert.hpp"
#include "base/error.hpp"
#include "lang/functions/function.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

// Naming the type of integers that are in doubt says that they are not a mask.
Value cast_as(const AnyMatrix& a, DType type) {
    const auto* array = std::get_if<Array>(&a);
    if (array == nullptr) {
        return to_sparse(a, type);
    }
    return array->type() == type && array->storage().may_be_mask() ? copy(*array)
                                                                   : cast(*array, type);
}

template <DType Type>
Value cast_to(const AnyMatrix& a) {
    return cast_as(a, Type);
}

template <DType Type>
constexpr Function cast_row(std::string_view name, std::string_view help) {
    Function row = function<cast_to<Type>>(name, "a", help, Origin::vectcl_subcommand);
    row.nature = Nature::elementwise;
    return row;
}

Value to_complex(const Array& a, const std::optional<Array>& imaginary, const Dialect& dialect) {
    if (!imaginary) {
        return cast(a, DType::complex128);
    }
    const DType parts = common_type(a, *imaginary);
    if (is_complex(parts)) {
        throw Error({"VALUE", "TYPE"}, "the two parts of a complex number must be real");
    }
    const DType type = complex_type(parts);
    return apply(op::make_complex, cast(a, type), cast(*imaginary, type), dialect);
}

constexpr std::array conversion_rows{
    cast_row<DType::boolean>("bool", "Where a is non-zero."),
    cast_row<DType::int8>("int8", "As int8."),
    cast_row<DType::int16>("int16", "As int16."),
    cast_row<DType::int32>("int32", "As int32."),
    cast_row<DType::int64>("int64", "As int64."),
    cast_row<DType::uint8>("uint8", "As uint8."),
    cast_row<DType::uint16>("uint16", "As uint16."),
    cast_row<DType::uint32>("uint32", "As uint32."),
    cast_row<DType::uint64>("uint64", "As uint64."),
    cast_row<DType::float32>("float32", "As float32."),
    cast_row<DType::float64>("float64", "As float64."),
    cast_row<DType::complex64>("complex64", "As complex64."),
    cast_row<DType::complex128>("complex128", "As complex128."),
    cast_row<DType::int64>("int", "As int64."),
    cast_row<DType::float64>("double", "As float64."),
    function<to_complex>("complex", "a, imag=",
                         "As complex128; or with imag, the complex number of those two parts.",
                         Origin::vectcl_subcommand),
    function<cast_as>("cast", "a, type",
                      "As the named type: integers wrap; reals truncate and saturate."),
    function<saturate>("saturate", "a, type",
                       "As the named type, rounded to nearest and held within its range."),
    keeping_masks(function<copy>("copy", "a", "The same elements in new, row-major storage.")),
    keeping_masks(
        function<to_device>("to_device", "a", "A copy that lives on the current device alone.")),
    keeping_masks(function<to_host>("to_host", "a", "A copy that lives on the host alone.")),
};

}  // namespace

extern const FunctionGroup conversion_functions{"Types and copies", conversion_rows};

}  // namespace pinion
