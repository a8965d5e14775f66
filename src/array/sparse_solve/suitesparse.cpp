#include "array/sparse_solve/suitesparse.hpp"

// Older versions would take `long`, which on macOS is not the type of the indices.
#define SuiteSparse_long int64_t
#include <cholmod.h>
#include <umfpack.h>

#include <algorithm>
#include <array>

#include "array/product/blas_room.hpp"
#include "base/error.hpp"
#include "base/optional_library.hpp"
#include "base/scope_exit.hpp"

namespace pinion {
namespace {

constexpr OptionalLibrary cholmod{"CHOLMOD", "cholmod", CHOLMOD_MAIN_VERSION, "libsuitesparse-dev"};
constexpr OptionalLibrary umfpack{"UMFPACK", "umfpack", UMFPACK_MAIN_VERSION, "libsuitesparse-dev"};

#define PINION_CHOLMOD(name, ...) \
    (check_room_for_blas(), PINION_FROM(cholmod, cholmod_l_##name)(__VA_ARGS__))
#define PINION_UMFPACK(name, ...) \
    (check_room_for_blas(), PINION_FROM(umfpack, umfpack_##name)(__VA_ARGS__))

[[noreturn]] void fail_to_factor(std::string_view library, std::int64_t status, bool lacks_memory) {
    if (lacks_memory) {
        throw Error({"MEMORY"},
                    "out of memory on the host for the factors of a sparse matrix: cg, bicgstab "
                    "and gmres need none");
    }
    throw Error({"INTERNAL"}, "internal error: {} gave status {}", library, status);
}

class CholeskyFactors final : public Factors {
public:
    CholeskyFactors() {
        std::array<int, 3> release{};
        PINION_CHOLMOD(version, release.data());
        cholmod.check_release({release[0], release[1]},
                              {CHOLMOD_MAIN_VERSION, CHOLMOD_SUB_VERSION});
        PINION_CHOLMOD(start, &common_);
        common_.print = 0;
        // The default form would also factor an indefinite matrix, with no pivoting.
        common_.final_ll = 1;
        common_.quick_return_if_not_posdef = 1;
    }

    ~CholeskyFactors() override {
        PINION_CHOLMOD(free_factor, &factor_, &common_);
        PINION_CHOLMOD(finish, &common_);
    }

    /// Gives whether the matrix is positive definite.
    bool factor(const CompressedColumns& matrix) {
        cholmod_sparse view{};
        view.nrow = view.ncol = static_cast<std::size_t>(matrix.order());
        view.nzmax = matrix.rows.size();
        view.p = const_cast<std::int64_t*>(matrix.starts.data());
        view.i = const_cast<std::int64_t*>(matrix.rows.data());
        view.x = const_cast<double*>(matrix.values.data());
        view.stype = 1;
        view.itype = CHOLMOD_LONG;
        view.xtype = matrix.is_complex ? CHOLMOD_COMPLEX : CHOLMOD_REAL;
        view.dtype = CHOLMOD_DOUBLE;
        view.sorted = view.packed = 1;
        factor_ = PINION_CHOLMOD(analyze, &view, &common_);
        check_status();
        PINION_CHOLMOD(factorize, &view, factor_, &common_);
        check_status();
        return common_.status != CHOLMOD_NOT_POSDEF;
    }

    void solve(double* vector, bool /*is_adjoint*/) override {
        cholmod_dense side{};
        side.nrow = side.nzmax = side.d = factor_->n;
        side.ncol = 1;
        side.x = vector;
        side.xtype = factor_->xtype;
        side.dtype = CHOLMOD_DOUBLE;
        cholmod_dense* solution = PINION_CHOLMOD(solve, CHOLMOD_A, factor_, &side, &common_);
        check_status();
        const std::size_t parts = side.xtype == CHOLMOD_COMPLEX ? 2 : 1;
        std::copy_n(static_cast<const double*>(solution->x), parts * side.nrow, vector);
        PINION_CHOLMOD(free_dense, &solution, &common_);
    }

private:
    void check_status() const {
        const int status = common_.status;
        if (status < CHOLMOD_OK) {
            fail_to_factor("CHOLMOD", status,
                           status == CHOLMOD_OUT_OF_MEMORY || status == CHOLMOD_TOO_LARGE);
        }
    }

    cholmod_common common_;
    cholmod_factor* factor_ = nullptr;
};

// The complex routines take null for each array of imaginary parts, if those lie beside the real.
class LuFactors final : public Factors {
public:
    // The matrix is kept, because each solution is refined against it.
    explicit LuFactors(CompressedColumns matrix) : matrix_(std::move(matrix)) {}

    ~LuFactors() override {
        if (numeric_ != nullptr) {
            matrix_.is_complex ? PINION_UMFPACK(zl_free_numeric, &numeric_)
                               : PINION_UMFPACK(dl_free_numeric, &numeric_);
        }
    }

    /// Gives whether no pivot is zero.
    bool factor() {
        const auto* const starts = matrix_.starts.data();
        const auto* const rows = matrix_.rows.data();
        const double* const values = matrix_.values.data();
        const std::int64_t n = matrix_.order();
        const bool is_complex = matrix_.is_complex;
        void* order = nullptr;
        check_status(is_complex ? PINION_UMFPACK(zl_symbolic, n, n, starts, rows, values, nullptr,
                                                 &order, nullptr, nullptr)
                                : PINION_UMFPACK(dl_symbolic, n, n, starts, rows, values, &order,
                                                 nullptr, nullptr));
        const ScopeExit free_order([&] {
            is_complex ? PINION_UMFPACK(zl_free_symbolic, &order)
                       : PINION_UMFPACK(dl_free_symbolic, &order);
        });
        const auto status = is_complex ? PINION_UMFPACK(zl_numeric, starts, rows, values, nullptr,
                                                        order, &numeric_, nullptr, nullptr)
                                       : PINION_UMFPACK(dl_numeric, starts, rows, values, order,
                                                        &numeric_, nullptr, nullptr);
        check_status(status);
        return status != UMFPACK_WARNING_singular_matrix;
    }

    void solve(double* vector, bool is_adjoint) override {
        const auto* const starts = matrix_.starts.data();
        const auto* const rows = matrix_.rows.data();
        const double* const values = matrix_.values.data();
        const std::vector side(vector, vector + matrix_.order() * (matrix_.is_complex ? 2 : 1));
        const int system = is_adjoint ? UMFPACK_At : UMFPACK_A;
        check_status(matrix_.is_complex
                         ? PINION_UMFPACK(zl_solve, system, starts, rows, values, nullptr, vector,
                                          nullptr, side.data(), nullptr, numeric_, nullptr, nullptr)
                         : PINION_UMFPACK(dl_solve, system, starts, rows, values, vector,
                                          side.data(), numeric_, nullptr, nullptr));
    }

private:
    static void check_status(std::int64_t status) {
        if (status < UMFPACK_OK) {
            fail_to_factor("UMFPACK", status, status == UMFPACK_ERROR_out_of_memory);
        }
    }

    CompressedColumns matrix_;
    void* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<Factors> cholesky_factors(const CompressedColumns& matrix) {
    auto factors = std::make_unique<CholeskyFactors>();
    return factors->factor(matrix) ? std::move(factors) : nullptr;
}

std::unique_ptr<Factors> lu_factors(CompressedColumns matrix) {
    auto factors = std::make_unique<LuFactors>(std::move(matrix));
    return factors->factor() ? std::move(factors) : nullptr;
}

}  // namespace pinion
