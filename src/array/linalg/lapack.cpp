#include "array/linalg/lapack.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace pinion {
namespace {

constexpr const char* library_name = "liblapacke.so.3";

// The real VecTcl exports functions with LAPACK's names but other parameters. Deep binding makes
// LAPACK call its own. AddressSanitizer refuses that flag.
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__)
constexpr int binding = RTLD_DEEPBIND;
#else
constexpr int binding = 0;
#endif

Error loading_error() {
    return Error({"LIBRARY", "LAPACKE"}, "couldn't load LAPACKE (Debian: liblapacke): {}",
                 dlerror());
}

// Loading it with the package would also start the threads of an optimised BLAS.
void* open_library() {
    void* library = dlopen(library_name, RTLD_NOW | RTLD_LOCAL | binding);
    if (library == nullptr) {
        throw loading_error();
    }
    return library;
}

}  // namespace

void* find_lapack_routine(const char* name) {
    static void* const library = open_library();
    void* routine = dlsym(library, name);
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
