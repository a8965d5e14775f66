#include "array/routine/statistics.hpp"

#include "array/operations/precision.hpp"
#include "array/operations/table.hpp"
#include "array/routine/views.hpp"

namespace pinion::routine {
namespace {

// `usual`, but `careful()` unless it is sound. Both are single values of one type.
Term unless_in_doubt(Builder& builder, const Term& usual, const Term& doubt,
                     const std::function<Term()>& careful) {
    const Register result = builder.variable(usual.type);
    const Label end = builder.new_label();
    builder.move(result, usual.value);
    builder.jump_unless(doubt.value, end);
    builder.note_loop(Instruction::Form::rows, {builder.integer(1), builder.integer(0), none}, end);
    builder.move(result, careful().value);
    builder.label(end);
    return term_of(builder, result);
}

Term scaled(Builder& builder, const Term& term, double factor) {
    const Scalar number = Scalar(factor).cast(term.type);
    return apply(builder, op::multiply, {term, constant_term(builder, number)});
}

void require_vector(const Term& term, std::string_view function) {
    if (term.rank() != 1) {
        throw unsupported(fmt::format("takes {} of something other than a vector", function));
    }
}

}  // namespace

Term dot(Builder& builder, const Term& a, const Term& b) {
    require_vector(a, "dot");
    require_vector(b, "dot");
    const DType type = total_type(common_type(a, b));
    const Term left = is_complex(a.type) ? apply(builder, op::conj, {a}) : a;
    const Term terms =
        apply(builder, op::multiply, {cast(builder, left, type), cast(builder, b, type)});
    return reduce_all(builder, Reduction::sum, terms);
}

Term mean(Builder& builder, const Term& term) {
    if (is_complex(term.type)) {
        throw unsupported("takes the mean of complex values");
    }
    const Register size = size_of(builder, term.shape);
    require_elements(builder, size, "mean");
    const DType type = is_exact(term.type) ? DType::float64 : term.type;
    const Term count = term_of(builder, builder.cast(size, type));
    const auto mean_of = [&](const Term& terms) {
        return apply(builder, op::divide, {reduce_all(builder, Reduction::sum, terms), count});
    };
    const Term values = cast(builder, term, type);
    const Term usual = mean_of(values);
    const Term doubt = apply(builder, op::logical_not, {apply(builder, op::is_finite, {usual})});
    constexpr double headroom = 0x1p48;
    return unless_in_doubt(builder, usual, doubt, [&] {
        return scaled(builder, mean_of(scaled(builder, values, 1 / headroom)), headroom);
    });
}

Term norm(Builder& builder, const Term& term) {
    const Term sizes =
        apply(builder, op::abs, {is_exact(term.type) ? cast(builder, term, DType::float64) : term});
    const auto number = [&](double value) {
        return constant_term(builder, Scalar(value).cast(sizes.type));
    };
    const auto sum_of_squares = [&](const Term& terms) {
        return reduce_all(builder, Reduction::sum, square(builder, terms));
    };
    const Term total = sum_of_squares(sizes);
    const Term has_vanished =
        apply(builder, op::less, {total, number(limits_of(sizes.type).least_safe_sum)});
    const Term doubt =
        apply(builder, op::logical_or, {has_vanished, apply(builder, op::is_inf, {total})});
    return unless_in_doubt(builder, apply(builder, op::sqrt, {total}), doubt, [&] {
        const double large = sizes.type == DType::float32 ? 0x1p86 : 0x1p600;
        const Term scale =
            apply(builder, op::where, {has_vanished, number(large), number(1 / large)});
        const Term squares = sum_of_squares(apply(builder, op::multiply, {sizes, scale}));
        return apply(builder, op::divide, {apply(builder, op::sqrt, {squares}), scale});
    });
}

Term index_of_extreme(Builder& builder, Reduction reduction, const Term& vector) {
    require_vector(vector, "the index of an extreme");
    require_elements(builder, vector.shape[0], "extreme");
    const Term extreme = reduce_all(builder, reduction, vector);
    const Term is_found =
        apply(builder, op::logical_or,
              {apply(builder, op::equal, {vector, extreme}), apply(builder, op::is_nan, {vector})});
    const Term last = term_of(builder, builder.subtract(vector.shape[0], builder.integer(1)));
    return reduce_all(
        builder, Reduction::minimum,
        apply(builder, op::where, {is_found, positions(builder, vector.shape), last}));
}

Term matrix_product(Builder& builder, const Term& a, const Term& b) {
    if (a.rank() != 2 || b.rank() > 2 || a.mark == Mark::channels) {
        throw unsupported("multiplies by * what is no matrix: use .* for an elementwise product");
    }
    const DType type = total_type(promote(a.type, b.type));
    const Register terms = same_extent(builder, a.shape[1], b.shape[0]);
    // Each element of a formula would be computed again for each row or column of the other.
    const auto factor = [&](Term term, std::size_t axis, bool is_reused) {
        term.mark = Mark::none;
        term.shape[axis] = terms;
        return cast(builder, is_reused ? stored(builder, std::move(term)) : term, type);
    };
    const bool is_row = a.mark == Mark::row;
    Term left = factor(a, 1, b.rank() == 2);
    const Term right = factor(b, 0, !is_row);
    if (b.rank() == 2) {
        left = insert_axis(builder, std::move(left), 2);
    }
    const Term products = apply(builder, op::multiply, {left, right});
    if (is_row && b.rank() == 1) {
        return reduce_all(builder, Reduction::sum, products);
    }
    Term result = reduce(builder, Reduction::sum, products, 1);
    result.mark = is_row ? Mark::row : Mark::none;
    return result;
}

}  // namespace pinion::routine
