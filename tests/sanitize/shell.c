// A tclsh that holds the sanitizers and their settings. Preloading them into the usual one would
// also put them into every compiler and oracle that a test starts.

#include <stdlib.h>
#include <tcl.h>

// NOLINTBEGIN(readability-identifier-naming): the sanitizers look for these names

// Tests ask for more memory than there is, and expect an error. LLVM, in PoCL, gives a thread a
// signal stack of its own, which AddressSanitizer would take for the one that it must unmap.
const char* __asan_default_options(void) {
    return "allocator_may_return_null=1 use_sigaltstack=0";
}

const char* __lsan_default_options(void) {
    return "print_suppressions=0 suppressions='" SUPPRESSIONS "/leaks.txt'";
}

const char* __ubsan_default_options(void) {
    return "print_stacktrace=1";
}

const char* __tsan_default_options(void) {
    return "suppressions='" SUPPRESSIONS "/races.txt'";
}

// NOLINTEND(readability-identifier-naming)

// A report at exit can name only the libraries that are still loaded.
int dlclose(void* library) {
    (void)library;
    return 0;
}

int main(int count, char** words) {
    setenv("PINION_TEST_SANITIZED", "1", 1);
    Tcl_Main(count, words, Tcl_Init);
}
