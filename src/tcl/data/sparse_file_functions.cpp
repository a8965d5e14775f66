// The functions for Matrix Market files. They are here because a path means what Tcl says.

#include "io/matrix_market/matrix_market.hpp"
#include "lang/functions/function.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {
namespace {

Value mmread(const std::string& path) {
    return std::visit([](const auto& matrix) { return Value(matrix); },
                      read_matrix_market(native_path_of(make_text(path).get())));
}

void mmwrite(const std::string& path, const AnyMatrix& a, const std::string& symmetry_name,
             bool is_pattern) {
    const auto [general, symmetric, skew, hermitian] = symmetry_names;
    const auto symmetry = static_cast<Symmetry>(
        choose("symmetry", symmetry_name, {general, symmetric, skew, hermitian}));
    const std::string native = native_path_of(make_text(path).get());
    if (const auto* matrix = std::get_if<SparseMatrix>(&a)) {
        write_matrix_market(native, *matrix, symmetry, is_pattern);
    } else if (symmetry == Symmetry::general && !is_pattern) {
        write_matrix_market(native, std::get<Array>(a));
    } else {
        throw Error({"USAGE"}, "symmetry and pattern are for a sparse matrix: give sparse(a)");
    }
}

constexpr std::array sparse_file_rows{
    function<mmread>("mmread", "path", "The matrix in a Matrix Market file."),
    function<mmwrite>("mmwrite", "path, a, *, symmetry=\"general\", pattern=0",
                      "Writes a sparse or a dense matrix as a Matrix Market file."),
};

}  // namespace

extern const FunctionGroup sparse_file_functions{"Matrix Market files", sparse_file_rows,
                                                 Nature::impure};

}  // namespace pinion::tcl
