#pragma once

#include "array/core/storage.hpp"

namespace pinion {

/// Ends the deferral of a storage, if it is deferred, with the host's loops.
void compute_on_host(Storage& storage);

}  // namespace pinion
