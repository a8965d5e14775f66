#pragma once

// As it starts, OpenBLAS takes a large buffer for each of its threads. Under a limit on memory, as
// on many clusters, it tries for them without end. LAPACKE and SuiteSparse load it too.

namespace pinion {

/// Whether there is room for those, or was when it started.
bool has_room_for_blas();

/// Throws if not.
void check_room_for_blas();

}  // namespace pinion
