// Stands in for builds of HDF5, CHOLMOD and OpenBLAS that do not go with their headers.

#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming)
int H5dont_atexit(void) {
    return 0;
}

int H5get_libversion(unsigned* major, unsigned* minor, unsigned* release) {
    *major = 1;
    *minor = 99;
    *release = 0;
    return 0;
}
// NOLINTEND(readability-identifier-naming)

int cholmod_l_version(int version[3]) {
    version[0] = version[1] = version[2] = 99;
    return 0;
}

const char* openblas_get_config(void) {
    return "OpenBLAS 0.3.21 USE64BITINT";
}

void cblas_dgemm(void) {
    abort();
}
