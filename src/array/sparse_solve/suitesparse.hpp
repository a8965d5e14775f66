#pragma once

// Factors of sparse matrices by SuiteSparse, which is loaded on first use.

#include <cstdint>
#include <memory>
#include <vector>

namespace pinion {

/// A square matrix of float64 or complex128 on the host, column after column, with the indices that
/// SuiteSparse takes. A complex value is two doubles.
struct CompressedColumns {
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> rows;
    std::vector<double> values;
    bool is_complex;

    std::int64_t order() const { return static_cast<std::int64_t>(starts.size()) - 1; }
};

class Factors {
public:
    virtual ~Factors() = default;

    /// Overwrites a vector of the matrix's type with the solution for it: of the matrix's own
    /// equations, or of those of its conjugate transpose.
    virtual void solve(double* vector, bool is_adjoint) = 0;
};

/// By CHOLMOD, for a Hermitian matrix. Null if it is not positive definite.
std::unique_ptr<Factors> cholesky_factors(const CompressedColumns& matrix);

/// By UMFPACK. Null if a pivot is zero.
std::unique_ptr<Factors> lu_factors(CompressedColumns matrix);

}  // namespace pinion
