#pragma once

#include "array/linalg/blocked/panels.hpp"

namespace pinion::blocked {

/// One side of a square matrix. The other side is not read.
struct Triangle {
    Array matrix;
    bool is_upper = false;
    bool has_unit_diagonal = false;
    bool is_conjugated = false;
    /// The reciprocals of the diagonal, if it is not the matrix's own. They may be zero.
    std::optional<Array> reciprocals;

    Triangle adjoint() const;

    /// x = triangle \ x
    void solve(Device& device, const Array& x) const;
};

}  // namespace pinion::blocked
