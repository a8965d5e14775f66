#include "array/linalg/lapack.hpp"

#include "base/error.hpp"

namespace pinion {

void check_lapack(lapack_int status, std::string_view what) {
    if (status == LAPACK_WORK_MEMORY_ERROR) {
        throw Error({"MEMORY"}, "out of memory on the host for {}", what);
    }
    if (status != 0) {
        throw Error({"ARITH", "CONVERGENCE"}, "couldn't compute {}: LAPACK gave status {}", what,
                    status);
    }
}

}  // namespace pinion
