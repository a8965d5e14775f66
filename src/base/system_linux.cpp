// The headers system*.hpp, for Linux.

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

std::atomic<bool> forked = false;

std::uintptr_t lowest_stack_address() {
    pthread_attr_t attributes;
    void* address = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &address, &size);
        pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<std::uintptr_t>(address);
}

void remove_link_and_home(const std::string& link) {
    unlink(link.c_str());
    rmdir(link.substr(0, link.rfind('/')).c_str());
}

/// Gives null for the result of a failed `open`.
std::FILE* stream_of(int descriptor, const char* mode) {
    std::FILE* const stream = descriptor >= 0 ? fdopen(descriptor, mode) : nullptr;
    if (descriptor >= 0 && stream == nullptr) {
        close(descriptor);
    }
    return stream;
}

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

std::size_t physical_memory() {
    static const auto bytes =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
    return bytes;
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

long process_id() {
    return getpid();
}

bool standard_error_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

void watch_for_fork() {
    [[maybe_unused]] static const int once =
        pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

bool in_forked_child() {
    return forked.load(std::memory_order_relaxed);
}

void check_stack() {
    // Enough for the deepest script, and for a driver's compiler below it.
    constexpr std::uintptr_t margin = std::uintptr_t{3} << 19;
    thread_local const std::uintptr_t lowest = lowest_stack_address();
    if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - lowest < margin) {
        throw Error({"LIMIT", "DEPTH"}, "too many nested calls: the stack is nearly full");
    }
}

void prefer_large_pages(void* block, std::size_t bytes) {
    madvise(block, bytes, MADV_HUGEPAGE);
}

std::FILE* open_existing_file(const std::string& path) {
    return std::fopen(path.c_str(), "rbe");
}

std::FILE* create_new_file(const std::string& path) {
    return std::fopen(path.c_str(), "w+bxe");
}

std::FILE* create_nameless_file(const std::string& folder) {
    File file(stream_of(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE), "w+b"));
    // Without /proc, the file could never get a name.
    const bool is_usable = file && access(path_of_descriptor(file.get()).c_str(), F_OK) == 0;
    return is_usable ? file.release() : nullptr;
}

bool name_file(std::FILE* file, const std::string& path) {
    return linkat(AT_FDCWD, path_of_descriptor(file).c_str(), AT_FDCWD, path.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
}

std::FILE* create_scratch_file() {
    std::string path = path_variable("TMPDIR").value_or("");
    path = (path.empty() ? P_tmpdir : path) + "/pinion-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(path.c_str());
    }
    return stream_of(descriptor, "w+b");
}

std::FILE* open_emptied_file(const std::string& path, std::uint64_t bytes) {
    const int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC;
    File file(stream_of(open(path.c_str(), flags, DEFFILEMODE), "wb"));
    const std::optional<std::uint64_t> size = file ? regular_file_size(file.get()) : std::nullopt;
    if (!size) {
        return file.release();
    }
    const int descriptor = fileno(file.get());
    const bool has_room =
        fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) == 0 ||
        (errno != ENOSPC && errno != EDQUOT);
    // Either way, this gives back what was reserved. New bytes over old ones could pass for a whole
    // file if the process were killed.
    const bool is_cut = ftruncate(descriptor, has_room ? 0 : static_cast<off_t>(*size)) == 0;
    return has_room && is_cut ? file.release() : nullptr;
}

std::string follow_links(const std::string& path) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    std::error_code failure;
    fs::path place = fs::current_path(failure) / path;
    for (int count = 0; count < most_links; ++count) {
        const fs::path next = fs::read_symlink(place, failure);
        // A link in /proc, such as /dev/stdout leads to, stands for an open file and not a name.
        if (failure || fs::canonical(place.parent_path(), failure).native().starts_with("/proc/")) {
            break;
        }
        place = place.parent_path() / next;
    }
    return place;
}

bool may_write(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        return errno == ENOENT;
    }
    if (S_ISDIR(status.st_mode) || (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
        return false;
    }
    return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

std::optional<std::uint64_t> regular_file_size(std::FILE* file) {
    struct stat status {};
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return status.st_size;
}

bool seek_file(std::FILE* file, std::uint64_t position) {
    return fseeko(file, static_cast<off_t>(position), SEEK_SET) == 0;
}

bool prepare_successor(std::FILE* successor, const std::string& path) {
    struct stat older {};
    if (lstat(path.c_str(), &older) != 0) {
        return errno == ENOENT;
    }
    const int descriptor = fileno(successor);
    return S_ISREG(older.st_mode) && fchmod(descriptor, older.st_mode & ACCESSPERMS) == 0 &&
           older.st_nlink == 1 && fchown(descriptor, older.st_uid, older.st_gid) == 0 &&
           extended_attributes(path) == extended_attributes(path_of_descriptor(successor));
}

bool replace_file(const std::string& successor, const std::string& path) {
    return std::rename(successor.c_str(), path.c_str()) == 0;
}

// The alias is a link in a temporary folder of its own.
FolderAlias::FolderAlias(const std::string& folder) {
    try {
        const std::filesystem::path target = std::filesystem::absolute(folder);
        std::string home = std::filesystem::temp_directory_path() / "pinion-XXXXXX";
        if (mkdtemp(home.data()) == nullptr) {
            throw file_error("create", home);
        }
        name_ = home + "/link";
        std::filesystem::create_directory_symlink(target, name_);
    } catch (const std::filesystem::filesystem_error& error) {
        remove_link_and_home(name_);
        throw Error({"FILE", "PATH"}, "cannot link to the folder {}: {}", quote(folder),
                    error.code().message());
    }
}

FolderAlias::~FolderAlias() {
    remove_link_and_home(name_);
}

void* load_library(std::string_view name, int version) {
    // The sanitizers refuse deep binding.
#if defined(RTLD_DEEPBIND) && !defined(PINION_SANITIZED) && !defined(__SANITIZE_ADDRESS__)
    constexpr int binding = RTLD_DEEPBIND;
#else
    constexpr int binding = 0;
#endif
    return dlopen(fmt::format("lib{}.so.{}", name, version).c_str(),
                  RTLD_NOW | RTLD_LOCAL | binding);
}

void* load_module(std::string_view name) {
    const auto own = system_path(library_holding(reinterpret_cast<void*>(&load_module)));
    return dlopen((own.parent_path() / fmt::format("lib{}.so", name)).c_str(),
                  RTLD_NOW | RTLD_LOCAL);
}

std::string library_failure() {
    const char* cause = dlerror();
    return cause != nullptr ? cause : "";
}

void* find_loaded_library(const char* file_name) {
    return dlopen(file_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void* find_symbol(void* library, const char* name) {
    return dlsym(library, name);
}

void* find_global_symbol(const char* name) {
    // The search depends on which library calls, so this must not become a jump.
    void* volatile address = dlsym(RTLD_DEFAULT, name);
    return address;
}

std::string library_holding(const void* address) {
    Dl_info place{};
    return dladdr(address, &place) != 0 ? place.dli_fname : "";
}

std::optional<std::string> path_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_path_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    return std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

void free_aligned(void* block) {
    std::free(block);
}

double log_gamma(double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

struct PlainLocale::Outer {
    locale_t locale = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

PlainLocale::PlainLocale() : outer_(std::make_unique<Outer>()) {}

PlainLocale::~PlainLocale() {
    freelocale(uselocale(outer_->locale));
}

}  // namespace pinion

#endif
