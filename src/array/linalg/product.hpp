#pragma once

#include "array/core/array.hpp"

namespace pinion {

/// VecTcl's `*` between two arrays that are not scalars. A vector times a row is their outer
/// product. Otherwise the last axis of `a`, which has two or more, is contracted with the first of
/// `b`; so `v' * v` has shape {1}. Integers multiply and add in 64 bits.
Array matrix_product(const Array& a, const Array& b);

/// The products over the last two axes of each. The axes before those broadcast.
Array batched_product(const Array& a, const Array& b);

/// Whether `a * b` means that. Only a `b` of more than two axes is a batch, unless the shapes fit
/// `matrix_product` alone. A single matrix that fits both is an error.
bool multiplies_batches(const Shape& a, const Shape& b);

/// What `multiply_into` does besides multiplying.
struct ProductOptions {
    double alpha = 1;
    /// With 0, the old elements are not read.
    double beta = 0;
    bool conjugate_left = false;
    bool conjugate_right = false;
    /// Whether anything at all may be left above the diagonal, which saves up to half the work.
    bool lower_only = false;
};

/// c = alpha * a * b + beta * c over the last two axes, in place, on `device` or with null on the
/// host. The three are any views, of one type: real, complex, or with whole factors a 64-bit
/// integer. The batch axes of `a` and `b` stretch to those of `c`. The caller owns the storage of
/// `c`, and `a` and `b` may be other parts of it.
void multiply_into(Device* device, const Array& c, const Array& a, const Array& b,
                   const ProductOptions& options = {});

}  // namespace pinion
