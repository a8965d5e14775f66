#include "array/linalg/decompositions.hpp"
#include "array/linalg/einsum.hpp"
#include "array/linalg/solve.hpp"
#include "lang/functions/function.hpp"
#include "lang/functions/origins.hpp"
#include "lang/run/operators.hpp"

namespace pinion {
namespace {

List list_of(const std::vector<Array>& parts) {
    return {parts.begin(), parts.end()};
}

Array inv(const Array& a, const Dialect& dialect) {
    return inverse(a, dialect.inverts_singular ? IfSingular::least_norm : IfSingular::refuse);
}

List eig(const Array& a) {
    return list_of(eigen_decomposition(a, Vectors::compute));
}

Array eigv(const Array& a) {
    return eigen_decomposition(a, Vectors::omit).front();
}

List eigh(const Array& a) {
    return list_of(hermitian_eigen_decomposition(a, Vectors::compute));
}

Array eigvalsh(const Array& a) {
    return hermitian_eigen_decomposition(a, Vectors::omit).front();
}

List svd(const Array& a, bool full) {
    return list_of(
        singular_value_decomposition(a, Vectors::compute, full ? Span::full : Span::thin));
}

Array svd1(const Array& a) {
    return singular_value_decomposition(a, Vectors::omit, Span::thin).front();
}

List lu(const Array& a) {
    return list_of(lu_decomposition(a));
}

List qr(const Array& a, bool full) {
    return list_of(qr_decomposition(a, full ? Span::full : Span::thin));
}

Value det(const Array& a) {
    return plain(determinant(a));
}

List slogdet(const Array& a) {
    const Parts parts = log_determinant(a);
    return {plain(parts[0]), plain(parts[1])};
}

Value sum_of_products(const std::string& subscripts, const std::vector<Array>& operands) {
    return plain(einsum(subscripts, operands));
}

List schur(const Array& a) {
    return list_of(schur_decomposition(a));
}

List qreco(const Array& a) {
    return list_of(packed_qr_decomposition(a));
}

List linreg(const Array& x, const Array& y) {
    const Line line = fit_line(x, y);
    return {line.intercept, line.slope};
}

constexpr std::array linear_algebra_rows{
    function<multiply>("*", "a, b", "The matrix product; elementwise if either is a scalar.",
                       subcommand),
    function<left_divide>(
        "\\", "a, b", "The x with a * x = b: least squares if a is tall, least norm if it is wide.",
        subcommand),
    function<inv>("inv", "a", "The inverse of a square matrix, which must not be singular.",
                  Origin::vectcl_command),
    function<pseudo_inverse>("pinv", "a", "The pseudo-inverse of a matrix of any shape and rank."),
    function<det>("det", "a", "The determinant of a square matrix."),
    function<slogdet>("slogdet", "a", "The determinant's sign, and the logarithm of its size."),
    function<sum_of_products>("einsum", "subscripts, a...",
                              "Sums of products, by letters for the axes, as in \"bij,bj->bi\"."),
    function<eig>("eig", "a", "The eigenvalues, and a matrix with the eigenvectors as columns.",
                  subcommand),
    function<eigv>("eigv", "a", "The eigenvalues of a square matrix.", subcommand),
    function<eigh>("eigh", "a",
                   "The rising eigenvalues of a symmetric or Hermitian matrix, and its orthonormal "
                   "eigenvectors as columns."),
    function<eigvalsh>("eigvalsh", "a",
                       "The rising eigenvalues of a symmetric or Hermitian matrix."),
    function<svd>("svd", "a, full=1",
                  "The singular values s, and U and Vh with a = U * S * Vh; square if full.",
                  subcommand),
    function<svd1>("svd1", "a", "The singular values, largest first.", subcommand),
    function<schur>("schur", "a",
                    "Unitary Z and T with a = Z * T * Z'; T is upper triangular, but for 2 by 2 "
                    "blocks if real.",
                    subcommand),
    function<lu>("lu", "a",
                 "Triangular L and U, and the order p of the rows, with a[p, :] = L * U."),
    function<cholesky_factor>("cholesky", "a",
                              "The lower triangle L with a = L * L', for a positive definite a."),
    function<qr>(
        "qr", "a, full=0",
        "Q with orthonormal columns and upper triangular R, with a = Q * R; Q is square if "
        "full."),
    function<qreco>("qreco", "a", "The QR decomposition in packed form, and the diagonal of R.",
                    subcommand),
    function<linreg>("linreg", "x, y", "The intercept and slope of the least-squares line.",
                     subcommand),
};

}  // namespace

extern const FunctionGroup linear_algebra_functions{"Linear algebra", linear_algebra_rows};

}  // namespace pinion
