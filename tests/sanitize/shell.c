// A tclsh that holds the sanitizers and their settings. Preloading them into the usual one would
// also put them into every compiler and oracle that a test starts.

#include <dlfcn.h>
#include <stdlib.h>
#include <tcl.h>

static int has_used_tk;

static void note_tk(void) {
    has_used_tk = dlopen("libtk" TCL_VERSION ".so", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

// NOLINTBEGIN(readability-identifier-naming): the sanitizers look for these names

// Tests ask for more memory than there is, and expect an error. LLVM, in PoCL, gives a thread a
// signal stack of its own, which AddressSanitizer would take for the one that it must unmap. And
// its guess at the extent of a library's thread-local storage can crash the leak check.
const char* __asan_default_options(void) {
    return "allocator_may_return_null=1 use_sigaltstack=0 intercept_tls_get_addr=0";
}

const char* __lsan_default_options(void) {
    return "print_suppressions=0 suppressions='" SUPPRESSIONS "/leaks.txt'";
}

// Tk leaks blocks of Tcl's allocator, and a block's stack does not reach past that to its owner.
const char* __lsan_default_suppressions(void) {
    return has_used_tk ? "leak:TclpAlloc" : "";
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
    atexit(note_tk);
    Tcl_Main(count, words, Tcl_Init);
}
