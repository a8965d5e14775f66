#pragma once

#include "array/linalg/blocked/panels.hpp"

namespace pinion::blocked {

/// The unitary product Q of the reflections `I - factor * v * v'`, in order.
struct Reflections {
    /// The columns v, with zeros above the diagonal.
    Array vectors;
    Array factors;

    /// c = Q * c
    void apply(Device& device, const Array& c) const;
    /// c = Q' * c
    void undo(Device& device, const Array& c) const;
    /// The first columns of Q.
    Array expand(Device& device, std::int64_t columns) const;
};

/// The two kinds of reflection.cl.
enum class Convention : bool { lapack, vectcl };

/// Puts R in the upper triangle of a working matrix, whose elements must not be far above 1.
Reflections triangularise(Device& device, const Array& a,
                          Convention convention = Convention::lapack);

/// The QR decomposition of a matrix whose columns have each been scaled by a power of two.
struct ScaledQr {
    ScaledQr(Device& device, const Array& a, Convention convention = Convention::lapack);

    Array powers;
    /// What lies below the diagonal is left over.
    Array r;
    Reflections q;
};

}  // namespace pinion::blocked
