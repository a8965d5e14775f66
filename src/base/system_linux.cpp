// What Linux does not share with macOS in system_posix.cpp.

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/file.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libraries.hpp"
#include "base/system_posix.hpp"

namespace pinion {
namespace {

std::string path_of_descriptor(std::FILE* file) {
    return fmt::format("/proc/self/fd/{}", fileno(file));
}

/// These include access control lists.
std::map<std::string, std::string> extended_attributes(const std::string& path) {
    std::map<std::string, std::string> attributes;
    if (listxattr(path.c_str(), nullptr, 0) <= 0) {
        return attributes;
    }
    std::string names(XATTR_LIST_MAX, 0);
    names.resize(std::max<ssize_t>(listxattr(path.c_str(), names.data(), names.size()), 0));
    for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        std::string& value = attributes[&names[at]];
        value.resize(XATTR_SIZE_MAX);
        value.resize(
            std::max<ssize_t>(getxattr(path.c_str(), &names[at], value.data(), value.size()), 0));
    }
    return attributes;
}

}  // namespace

std::uintptr_t posix::stack_limit() {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<std::uintptr_t>(lowest) + stack_margin;
}

bool posix::reserve_room(int descriptor, std::uint64_t bytes) {
    return fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) == 0;
}

bool posix::inherits_attributes(std::FILE* successor, const std::string& path) {
    return extended_attributes(path) == extended_attributes(path_of_descriptor(successor));
}

std::string posix::module_file_name(std::string_view name) {
    return fmt::format("lib{}.so", name);
}

std::string user_cache_folder() {
    if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder != 0) {
        return folder;
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && *home != 0) {
        return std::string(home) + "/.cache";
    }
    return {};
}

void prefer_large_pages(void* block, std::size_t bytes) {
    madvise(block, bytes, MADV_HUGEPAGE);
}

std::FILE* create_nameless_file(const std::string& folder) {
    File file(
        posix::stream_of(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE), "w+b"));
    // Without /proc, the file could never get a name.
    const bool is_usable = file && access(path_of_descriptor(file.get()).c_str(), F_OK) == 0;
    return is_usable ? file.release() : nullptr;
}

bool name_file(std::FILE* file, const std::string& path) {
    return linkat(AT_FDCWD, path_of_descriptor(file).c_str(), AT_FDCWD, path.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
}

void* load_library(std::string_view name, int version) {
#ifdef RTLD_DEEPBIND
    // Deep binding would pass over a `malloc` that the program or a sanitizer has brought, which
    // libc's own functions still call.
    const bool has_own_malloc =
        find_global_symbol("malloc") != find_symbol(find_loaded_library("libc.so.6"), "malloc");
    const int binding = has_own_malloc ? 0 : RTLD_DEEPBIND;
#else
    const int binding = 0;
#endif
    return dlopen(fmt::format("lib{}.so.{}", name, version).c_str(),
                  RTLD_NOW | RTLD_LOCAL | binding);
}

}  // namespace pinion

#endif
