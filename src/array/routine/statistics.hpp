#pragma once

// What routines compute from several folds, or from a fold of several terms.

#include "array/routine/sweeps.hpp"

namespace pinion::routine {

/// These two are over every axis.
Term mean(Builder& builder, const Term& term);
Term norm(Builder& builder, const Term& term);

Term dot(Builder& builder, const Term& a, const Term& b);
/// The index of the first least or greatest element, or of the first NaN.
Term index_of_extreme(Builder& builder, Reduction reduction, const Term& vector);

/// Of a matrix or a transposed vector, and a matrix or a vector.
Term matrix_product(Builder& builder, const Term& a, const Term& b);

}  // namespace pinion::routine
