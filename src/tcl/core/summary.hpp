#pragma once

// What stands for an array whose elements cannot be, or need not be, shown.

#include <string>

#include "array/sparse/matrix.hpp"

namespace pinion::tcl {

/// Such as "float32 512x512".
std::string type_and_shape(const Array& array);

/// A text that no array with other contents has, and that is neither a list nor a number.
std::string summary_of(const Array& array, std::string_view remark);
std::string summary_of(const SparseMatrix& matrix, std::string_view remark);

bool is_summary(std::string_view text);

/// Throws if the text is a summary, which must not be read as data.
void refuse_summary(std::string_view text);

}  // namespace pinion::tcl
