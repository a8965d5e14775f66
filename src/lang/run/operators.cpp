#include "lang/run/operators.hpp"

#include "array/host/small.hpp"
#include "array/linalg/product.hpp"
#include "array/linalg/solve.hpp"
#include "array/operations/elementwise.hpp"
#include "array/shape/views.hpp"
#include "array/sparse/convert.hpp"
#include "array/sparse/parts.hpp"
#include "array/sparse_solve/direct.hpp"
#include "lang/run/sparse_operators.hpp"

namespace pinion {
namespace {

// A value as a number or an array, without copying one that is so already.
class Operand {
public:
    explicit Operand(const Value& value) : array_(value.get_if<Array>()) {
        if (const auto* foreign = value.get_if<Foreign>()) {
            array_ = foreign->methods().numeric(foreign->object(), read_, made_);
            number_ = array_ == nullptr ? &read_ : nullptr;
        } else if (array_ == nullptr && (number_ = value.get_if<Scalar>()) == nullptr) {
            array_ = &made_.emplace(value.array());
        }
    }

    const Scalar* number() const { return number_; }
    bool is_scalar() const { return number_ != nullptr || array_->is_scalar(); }

    bool may_be_mask() const {
        return !is_scalar() &&
               (array_->type() == DType::boolean || array_->storage().may_be_mask());
    }

    const Array& array() {
        if (array_ == nullptr) {
            array_ = &made_.emplace(*number_);
        }
        return *array_;
    }

    SmallOperand small() const { return {number_, array_}; }

private:
    const Scalar* number_ = nullptr;
    const Array* array_;
    Scalar read_{0};
    std::optional<Array> made_;
};

// People write `m .* n`, `m + n` and `1 - m` for and, or and not, but these give integers.
bool combines_masks(const Operation& operation, const Operand& a, const Operand& b) {
    if (&operation == &op::subtract) {
        return a.number() != nullptr && b.may_be_mask();
    }
    return (&operation == &op::multiply || &operation == &op::add) && a.may_be_mask() &&
           b.may_be_mask();
}

Array apply_to_arrays(const Operation& operation, Operand& a, Operand& b, const Dialect& dialect) {
    if (is_small_work(operation, a.small(), b.small())) {
        return apply_small(operation, a.small(), b.small());
    }
    if (!dialect.ignores_ones) {
        return apply(operation, a.array(), b.array());
    }
    std::array operands{a.array(), b.array()};
    pair_up(operands, dialect);
    return apply(operation, operands[0], operands[1]);
}

Value apply(const Operation& operation, Operand& a, Operand& b, const Dialect& dialect) {
    if (a.number() != nullptr && b.number() != nullptr) {
        return apply(operation, *a.number(), *b.number());
    }
    Array result = apply_to_arrays(operation, a, b, dialect);
    if (result.type() == DType::int64 && combines_masks(operation, a, b)) {
        result.storage().set_may_be_mask(true);
    }
    return result;
}

// A vector that has one element scales too, wherever it cannot be a factor of a matrix product.
bool scales(Operand& a, Operand& b, const Dialect& dialect) {
    if (a.is_scalar() || b.is_scalar()) {
        return true;
    }
    const Shape& left = a.array().shape();
    const Shape& right = b.array().shape();
    const bool is_product = !dialect.ignores_ones && left.size() > 1 && left.back() == right[0];
    return (left == Shape{1} || right == Shape{1}) && !is_product;
}

}  // namespace

Value apply(const Operation& operation, const Value& a) {
    if (const SparseMatrix* matrix = a.find_sparse()) {
        return apply_sparse(operation, *matrix);
    }
    Operand operand(a);
    if (operand.number() != nullptr) {
        return apply(operation, *operand.number());
    }
    return apply(operation, operand.array());
}

Value apply(const Operation& operation, const Value& a, const Value& b, const Dialect& dialect) {
    if (either_is_sparse(a, b)) {
        return apply_sparse(operation, a, b);
    }
    Operand first(a);
    Operand second(b);
    return apply(operation, first, second, dialect);
}

Value multiply(const Value& a, const Value& b, const Dialect& dialect) {
    if (either_is_sparse(a, b)) {
        return multiply_sparse(a, b);
    }
    Operand first(a);
    Operand second(b);
    if (scales(first, second, dialect)) {
        return apply(op::multiply, first, second, dialect);
    }
    // A dialect in which an extent of 1 is no axis could not tell where a batch's axes end.
    if (!dialect.ignores_ones &&
        multiplies_batches(first.array().shape(), second.array().shape())) {
        return batched_product(first.array(), second.array());
    }
    return plain(matrix_product(oriented(first.array(), dialect), second.array()));
}

Value raise_to_two(const Value& a, const Value& /*two*/, const Dialect& /*dialect*/) {
    if (const SparseMatrix* matrix = a.find_sparse()) {
        return with_values(*matrix, square(matrix->values()));
    }
    Operand base(a);
    if (const Scalar* number = base.number()) {
        const Scalar inexact = number->cast(inexact_type(number->type()));
        return apply(op::multiply, inexact, inexact);
    }
    return square(base.array());
}

Value divide_by_power_of_two(const Value& a, const Value& divisor, const Dialect& dialect) {
    if (a.find_sparse() != nullptr) {
        return apply_sparse(op::divide, a, divisor);
    }
    Operand dividend(a);
    Operand second(divisor);
    if (dividend.is_scalar() || kind_of(dividend.array().type()) != Kind::real) {
        return apply(op::divide, dividend, second, dialect);
    }
    return dividend.array() * (1 / divisor.real());
}

Value left_divide(const Value& a, const Value& b, const Dialect& dialect) {
    if (const SparseMatrix* matrix = a.find_sparse()) {
        return solve(*matrix, to_dense(b.matrix()));
    }
    const IfSingular if_singular =
        dialect.inverts_singular ? IfSingular::least_norm : IfSingular::solve_or_refuse;
    return with_fitting_groups([&] { return solve(a.array(), b.array(), if_singular); });
}

Value transposed(const AnyMatrix& a, std::int64_t first, std::int64_t second,
                 const Dialect& dialect) {
    if (const auto* matrix = std::get_if<SparseMatrix>(&a)) {
        return resolve_axis(first, 2) == resolve_axis(second, 2) ? *matrix : transpose(*matrix);
    }
    const auto& array = std::get<Array>(a);
    const Array swapped = transpose(oriented(array, dialect), first, second);
    return dialect.ignores_ones && array.rank() == 1 && array.size() <= 1 ? array : swapped;
}

Value adjoint(const AnyMatrix& a, std::int64_t first, std::int64_t second, const Dialect& dialect) {
    if (const auto* matrix = std::get_if<SparseMatrix>(&a)) {
        const Value swapped = transposed(a, first, second, dialect);
        return is_complex(matrix->type()) ? apply(op::conj, swapped) : swapped;
    }
    const auto& array = std::get<Array>(a);
    return transposed(is_complex(array.type()) ? apply(op::conj, array) : array, first, second,
                      dialect);
}

}  // namespace pinion
