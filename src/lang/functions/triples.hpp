#pragma once

#include "array/indexing/index.hpp"
#include "lang/run/value.hpp"

namespace pinion {

/// The slices that VecTcl's commands take as a list of `{start stop step}`, one for each axis.
std::vector<Index> slices_from_triples(const Value& triples);

}  // namespace pinion
