// Built and loaded as Pinion is, this commits the fault that the variable CANARY names.

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tcl.h>

static volatile int counter;
static char* volatile block;

static void* count(void* unused) {
    ++counter;
    return unused;
}

// Many blocks, because a stale copy of the last one's address would hide it.
static void leak(void) {
    for (int i = 0; i < 100; ++i) {
        block = malloc(8);
    }
}

static void race(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count, NULL);
    count(NULL);
    pthread_join(thread, NULL);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int Canary_Init(Tcl_Interp* interp) {
    (void)interp;
    const char* const fault = getenv("CANARY");
    if (strcmp(fault, "heap-buffer-overflow") == 0) {
        block = Tcl_Alloc(8);
        block[8] = 0;
    } else if (strcmp(fault, "undefined-behavior") == 0) {
        counter = INT_MAX;
        count(NULL);
    } else if (strcmp(fault, "leaked") == 0) {
        leak();
    } else if (strcmp(fault, "race") == 0) {
        race();
    }
    return TCL_OK;
}
