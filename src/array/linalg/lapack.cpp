#include "array/linalg/lapack.hpp"

#include "base/error.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

Error loading_error() {
    return Error({"LIBRARY", "LAPACKE"}, "couldn't load LAPACKE (Debian: liblapacke): {}",
                 library_failure());
}

// Loading it with the package would also start the threads of an optimised BLAS. And it must
// call its own functions: the real VecTcl exports some with LAPACK's names but other parameters.
void* open_library() {
    void* library = load_library("lapacke", 3);
    if (library == nullptr) {
        throw loading_error();
    }
    return library;
}

}  // namespace

void* find_lapack_routine(const char* name) {
    static void* const library = open_library();
    void* routine = find_symbol(library, name);
    if (routine == nullptr) {
        throw loading_error();
    }
    return routine;
}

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
