// Replaces Tcl's allocator, whose pools would hide its blocks from the sanitizers.

#include <stdlib.h>
#include <tcl.h>

#if TCL_MAJOR_VERSION < 9
typedef unsigned Size;
#else
typedef size_t Size;
#endif

// NOLINTBEGIN(readability-identifier-naming): these are Tcl's names
void* TclpAlloc(Size size) {
    return malloc(size);
}

void* TclpRealloc(void* block, Size size) {
    return realloc(block, size > 0 ? size : 1);
}

void TclpFree(void* block) {
    free(block);
}
// NOLINTEND(readability-identifier-naming)
