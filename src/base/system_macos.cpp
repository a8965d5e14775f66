// What macOS does not share with Linux in system_posix.cpp.

#ifdef __APPLE__

#include <copyfile.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/file.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"
#include "base/system_posix.hpp"

namespace pinion {

// Any thread but the first has 512 KiB by default, so half of the stack is the most to hold back.
std::uintptr_t posix::stack_limit() {
    const auto highest = reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self()));
    const std::size_t size = pthread_get_stacksize_np(pthread_self());
    return highest - size + std::min(stack_margin, size / 2);
}

bool posix::reserve_room(int descriptor, std::uint64_t bytes) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    const off_t more = static_cast<off_t>(bytes) - status.st_size;
    fstore_t request{.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = more};
    return more <= 0 || fcntl(descriptor, F_PREALLOCATE, &request) != -1;
}

bool posix::inherits_attributes(std::FILE* successor, const std::string& path) {
    const File older(open_existing_file(path));
    return older && fcopyfile(fileno(older.get()), fileno(successor), nullptr,
                              COPYFILE_ACL | COPYFILE_XATTR) == 0;
}

std::string posix::module_file_name(std::string_view name) {
    return fmt::format("lib{}.dylib", name);
}

std::string user_cache_folder() {
    const std::string home = path_variable("HOME").value_or("");
    return home.empty() ? home : home + "/Library/Caches";
}

// Ordinary memory has pages of one size.
void prefer_large_pages(void* /*block*/, std::size_t /*bytes*/) {}

std::FILE* create_nameless_file(const std::string& /*folder*/) {
    errno = ENOSYS;
    return nullptr;
}

bool name_file(std::FILE* /*file*/, const std::string& /*path*/) {
    errno = ENOSYS;
    return false;
}

// By a name alone, the system would search the current folder and not Homebrew's. Any folders of
// DYLD_LIBRARY_PATH come before these.
void* load_library(std::string_view name, int version) {
#ifdef __aarch64__
    const std::string homebrew = "/opt/homebrew";
#else
    const std::string homebrew = "/usr/local";
#endif
    // Homebrew keeps out of its own lib/ what macOS has another version of.
    for (const std::string& prefix :
         {homebrew + "/opt/openblas", homebrew + "/opt/lapack", std::string("/usr"), homebrew}) {
        const std::string path = fmt::format("{}/lib/lib{}.{}.dylib", prefix, name, version);
        if (void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
            return library;
        }
    }
    return nullptr;
}

}  // namespace pinion

#endif
