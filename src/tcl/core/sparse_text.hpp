#pragma once

// A sparse matrix's text is a dict, such as
// `sparse float64 shape {2 3} rows {0 1} columns {2 0} values {1.5 -4.0}`.

#include "array/sparse/matrix.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// Gives a value that has no text the matrix's, or else a summary.
void set_sparse_text(Tcl_Obj* object, const SparseMatrix& matrix) noexcept;

/// Whether the value starts as either of those does. This makes no text, and is quick.
bool looks_sparse(Tcl_Obj* object);

/// The matrix that such a dict describes. Nothing if its keys are others.
std::optional<SparseMatrix> read_sparse_dict(Tcl_Obj* object);

}  // namespace pinion::tcl
