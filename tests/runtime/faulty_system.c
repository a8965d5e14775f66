// Preloaded, this makes the system fail in the ways that the variable FAULTS lists:
//
//     full     a write into the folder PINION_CACHE_DIR stops half way, for lack of room
//     killed   the process is killed there instead
//     named    there are no files without names, as on NFS
//     threads  no thread can be started

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int has_fault(const char* name) {
    const char* faults = getenv("FAULTS");
    return faults != NULL && strstr(faults, name) != NULL;
}

static int is_in_cache(FILE* stream) {
    char link[64];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(stream));
    const char* folder = getenv("PINION_CACHE_DIR");
    return folder != NULL && readlink(link, path, sizeof path - 1) > 0 &&
           strstr(path, folder) != NULL;
}

size_t fwrite(const void* items, size_t size, size_t count, FILE* stream) {
    if (!(has_fault("full") || has_fault("killed")) || !is_in_cache(stream)) {
        return REAL(fwrite)(items, size, count, stream);
    }
    const size_t written = REAL(fwrite)(items, size, count / 2, stream);
    fflush(stream);
    if (has_fault("killed")) {
        raise(SIGKILL);
    }
    errno = ENOSPC;
    return written;
}

int open(const char* path, int flags, ...) {
    if (has_fault("named") && (flags & O_TMPFILE) == O_TMPFILE) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return REAL(open)(path, flags, mode);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) {
    return has_fault("threads") ? EAGAIN
                                : REAL(pthread_create)(thread, attributes, start, argument);
}
