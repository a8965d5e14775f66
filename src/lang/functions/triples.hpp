#pragma once

#include "array/index.hpp"
#include "lang/value.hpp"

namespace pinion {

/// The slices that VecTcl's commands take as a list of `{start stop step}`, one for each axis.
std::vector<Index> slices_from_triples(const Value& triples);

}  // namespace pinion
