#pragma once

// The values of a routine as a script sees them: numbers, and small arrays. The operations on them
// follow the rules of those on an `Array`, and write the checks that those make.

#include "array/core/array.hpp"
#include "array/routine/builder.hpp"

namespace pinion::routine {

/// The extent of each axis; none for a single value.
using Extents = std::vector<Register>;

/// The list `{7 2.5}` is an array of reals, but taken apart it gives the integer 7. This has a bit
/// for each such item; or all bits, if the items differ from the array in a way that it cannot
/// tell.
using WholeItems = std::uint64_t;
inline constexpr WholeItems unknown_items = ~WholeItems{0};
inline constexpr std::int64_t most_told_items = 63;

/// What a number of another kind than its array adds to them.
WholeItems whole_item(std::size_t position, const Scalar& number, DType array_type);

/// All about a value but for its elements.
struct Sort {
    DType type = DType::int64;
    Extents shape;
    Mark mark = Mark::scalar;
    /// As for a `Storage`.
    bool may_be_mask = false;
    /// Whether it keeps its width even as a single float64, as an element of an array does.
    bool is_firm = false;
    WholeItems whole_items = 0;

    std::size_t rank() const { return shape.size(); }
    bool is_scalar() const { return shape.empty(); }
    /// Whether it adopts the width of other operands.
    bool is_number() const { return is_scalar() && is_widest(type) && !is_firm; }

    bool operator==(const Sort& other) const = default;
};

/// Where elements lie: at `fixed` + `start` + the sum of index times stride.
struct View {
    /// Without one, the elements are those positions themselves.
    BufferId buffer = none;
    /// What single positions have added, and what slices have.
    Register fixed = none;
    Register start = none;
    std::vector<Register> strides;

    /// For each axis of the array that it is a part of.
    std::vector<Reach> reaches;
    /// For each stride, the axis of that array if the view still has all of it; else `none`.
    std::vector<std::uint32_t> whole_axes;
};

/// A single value is in a register. An array is a formula, which is computed by the sweep that
/// stores or folds it. Only the root has a shape: each view below has a stride for each of its
/// axes.
struct Term : Sort {
    enum class Form : std::uint8_t {
        /// Each element is `value`.
        uniform,
        view,
        /// The elements of the vector `view`, at the positions that the operand gives.
        gather,
        cast,
        apply,
        draw,
    };

    Form form = Form::uniform;
    Register value = none;
    View view;
    const Operation* operation = nullptr;
    Draw draw = Draw::uniform;
    std::vector<Term> operands;
};

Term term_of(Builder& builder, Register value);
Term constant_term(Builder& builder, const Scalar& value);

/// The register of a single value that is exact, as int64.
Register integer_of(Builder& builder, const Term& term);
/// The register that says whether a single value is not 0.
Register truth_of(Builder& builder, const Term& term);

/// A single value as indexing and reductions give it. Integers become int64. Reals become float64
/// too, but in a parallel routine they keep their type.
Term plain(Builder& builder, Term term);

Term cast(Builder& builder, Term term, DType type);
/// As `cast`, but a number that does not fit fails.
Term adopt(Builder& builder, Term term, DType type);
DType common_type(const Sort& a, const Sort& b);

Term apply(Builder& builder, const Operation& operation, std::vector<Term> operands);
Term square(Builder& builder, const Term& term);

/// Fails unless `condition`, which may be an array, holds everywhere.
void require_all(Builder& builder, const Term& condition, const Failure& failure);

/// Random numbers from the blocks of `key` from `block` on, which is advanced past them.
/// `choices` is the number of values that an integer may have.
Term draw(Builder& builder, Draw kind, const Sort& sort, Register key, Register block,
          Register choices = none);

}  // namespace pinion::routine
