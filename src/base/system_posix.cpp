// The headers system*.hpp, as far as Linux and macOS agree.

#ifndef _WIN32

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <atomic>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"
#include "base/system_posix.hpp"

namespace pinion {
namespace {

std::atomic<bool> forked = false;

void remove_link_and_home(const std::string& link) {
    unlink(link.c_str());
    rmdir(link.substr(0, link.rfind('/')).c_str());
}

}  // namespace

std::FILE* posix::stream_of(int descriptor, const char* mode) {
    std::FILE* const stream = descriptor >= 0 ? fdopen(descriptor, mode) : nullptr;
    if (descriptor >= 0 && stream == nullptr) {
        close(descriptor);
    }
    return stream;
}

std::size_t physical_memory() {
    static const auto bytes =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
    return bytes;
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
    thread_local const std::uintptr_t limit = posix::stack_limit();
    if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < limit) {
        throw Error({"LIMIT", "DEPTH"}, "too many nested calls: the stack is nearly full");
    }
}

std::FILE* open_existing_file(const std::string& path) {
    return std::fopen(path.c_str(), "rbe");
}

std::FILE* create_new_file(const std::string& path) {
    return std::fopen(path.c_str(), "w+bxe");
}

std::FILE* create_scratch_file() {
    std::string path = path_variable("TMPDIR").value_or("");
    path = (path.empty() ? P_tmpdir : path) + "/pinion-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor >= 0) {
        unlink(path.c_str());
    }
    return posix::stream_of(descriptor, "w+b");
}

std::FILE* open_emptied_file(const std::string& path, std::uint64_t bytes) {
    const int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC;
    File file(posix::stream_of(open(path.c_str(), flags, DEFFILEMODE), "wb"));
    const std::optional<std::uint64_t> size = file ? regular_file_size(file.get()) : std::nullopt;
    if (!size) {
        return file.release();
    }
    const int descriptor = fileno(file.get());
    const bool has_room =
        posix::reserve_room(descriptor, bytes) || (errno != ENOSPC && errno != EDQUOT);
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
           posix::inherits_attributes(successor, path);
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

void* load_module(std::string_view name) {
    const auto own = system_path(library_holding(reinterpret_cast<void*>(&load_module)));
    return dlopen((own.parent_path() / posix::module_file_name(name)).c_str(),
                  RTLD_NOW | RTLD_LOCAL);
}

void* load_library_file(const std::string& file) {
    return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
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
