// The headers system*.hpp, for Windows.

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <psapi.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/system_libc.hpp"
#include "base/system_libraries.hpp"

namespace pinion {
namespace {

/// In UTF-16 units, for a path or an environment variable, with its closing zero.
constexpr DWORD longest_name = 32768;

std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

std::wstring wide(std::string_view text) {
    return system_path(text).native();
}

/// The text that `fill` puts in a buffer, of which it gives the length.
template <class Fill>
std::string text_from(const Fill& fill) {
    std::wstring text(longest_name, 0);
    text.resize(fill(text.data(), longest_name));
    return path_string(text);
}

// Any later call may change the system's own record of the cause.
thread_local DWORD library_error = 0;

template <class T>
void* noting_failure(T result) {
    library_error = GetLastError();
    return reinterpret_cast<void*>(result);
}

}  // namespace

std::size_t physical_memory() {
    static const std::size_t bytes = [] {
        MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
        GlobalMemoryStatusEx(&status);
        return status.ullTotalPhys;
    }();
    return bytes;
}

std::string user_cache_folder() {
    return path_variable("LOCALAPPDATA").value_or("");
}

long process_id() {
    return static_cast<long>(GetCurrentProcessId());
}

bool standard_error_is_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

// Windows has no `fork`.
void watch_for_fork() {}

bool in_forked_child() {
    return false;
}

void check_stack() {
    // A program's stack is often only 1 or 2 MiB here, so half of it is the most to hold back.
    ULONG_PTR lowest = 0;
    ULONG_PTR highest = 0;
    GetCurrentThreadStackLimits(&lowest, &highest);
    const ULONG_PTR margin = std::min(ULONG_PTR{3} << 19, (highest - lowest) / 2);
    if (reinterpret_cast<ULONG_PTR>(__builtin_frame_address(0)) - lowest < margin) {
        throw Error({"LIMIT", "DEPTH"}, "too many nested calls: the stack is nearly full");
    }
}

// Large pages need a privilege that users lack.
void prefer_large_pages(void* /*block*/, std::size_t /*bytes*/) {}

std::FILE* open_existing_file(const std::string& path) {
    return _wfopen(wide(path).c_str(), L"rb");
}

std::FILE* create_new_file(const std::string& path) {
    // The older C library's `_wfopen` lacks the mode "x".
    const int descriptor =
        _wopen(wide(path).c_str(), _O_RDWR | _O_BINARY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
    return descriptor >= 0 ? _fdopen(descriptor, "w+b") : nullptr;
}

// A file that is to be deleted on closing can't be kept after all.
std::FILE* create_nameless_file(const std::string& /*folder*/) {
    errno = ENOSYS;
    return nullptr;
}

bool name_file(std::FILE* /*file*/, const std::string& /*path*/) {
    errno = ENOSYS;
    return false;
}

std::FILE* create_scratch_file() {
    const std::unique_ptr<wchar_t, void (*)(void*)> path(_wtempnam(nullptr, L"pinion-"), std::free);
    const int flags = _O_RDWR | _O_BINARY | _O_CREAT | _O_EXCL | _O_TEMPORARY;
    const int descriptor = path ? _wopen(path.get(), flags, _S_IREAD | _S_IWRITE) : -1;
    return descriptor >= 0 ? _fdopen(descriptor, "w+b") : nullptr;
}

std::FILE* open_emptied_file(const std::string& path, std::uint64_t /*bytes*/) {
    return _wfopen(wide(path).c_str(), L"wb");
}

// `prepare_successor` refuses a link, so the bytes are copied through it.
std::string follow_links(const std::string& path) {
    return text_from([&](wchar_t* text, DWORD size) {
        return GetFullPathNameW(wide(path).c_str(), size, text, nullptr);
    });
}

bool may_write(const std::string& path) {
    const DWORD attributes = GetFileAttributesW(wide(path).c_str());
    errno = EACCES;
    return attributes == INVALID_FILE_ATTRIBUTES ||
           (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) == 0;
}

std::optional<std::uint64_t> regular_file_size(std::FILE* file) {
    struct _stat64 status {};
    if (_fstat64(_fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return status.st_size;
}

bool seek_file(std::FILE* file, std::uint64_t position) {
    return _fseeki64(file, static_cast<std::int64_t>(position), SEEK_SET) == 0;
}

// `ReplaceFileW` passes the permissions on.
bool prepare_successor(std::FILE* /*successor*/, const std::string& path) {
    HANDLE older = CreateFileW(wide(path).c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                               OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    if (older == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_FILE_NOT_FOUND;
    }
    BY_HANDLE_FILE_INFORMATION facts{};
    const bool is_plain = GetFileInformationByHandle(older, &facts) != 0 &&
                          facts.nNumberOfLinks == 1 &&
                          (facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0;
    CloseHandle(older);
    return is_plain;
}

bool replace_file(const std::string& successor, const std::string& path) {
    const std::wstring from = wide(successor);
    const std::wstring to = wide(path);
    if (ReplaceFileW(to.c_str(), from.c_str(), nullptr, 0, nullptr, nullptr) != 0 ||
        MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) {
        return true;
    }
    errno = last_error() == std::errc::no_such_file_or_directory ? ENOENT : EACCES;
    return false;
}

// The alias is the folder's short name, because links need a privilege.
FolderAlias::FolderAlias(const std::string& folder)
    : name_(text_from([&](wchar_t* text, DWORD size) {
          return GetShortPathNameW(wide(folder).c_str(), text, size);
      })) {
    if (name_.empty() || name_.find(' ') != std::string::npos) {
        throw Error({"FILE", "PATH"}, "the folder {} is missing, or has no name without a space",
                    quote(folder));
    }
}

FolderAlias::~FolderAlias() = default;

void* load_library(std::string_view name, int version) {
    // Some projects put the version in the name, and some do not.
    if (HMODULE library = LoadLibraryW(wide(fmt::format("lib{}-{}.dll", name, version)).c_str())) {
        return library;
    }
    return noting_failure(LoadLibraryW(wide(fmt::format("lib{}.dll", name)).c_str()));
}

void* load_module(std::string_view name) {
    const auto own = system_path(library_holding(reinterpret_cast<void*>(&load_module)));
    return noting_failure(
        LoadLibraryW((own.parent_path() / fmt::format("lib{}.dll", name)).c_str()));
}

void* load_library_file(const std::string& file) {
    return noting_failure(LoadLibraryW(system_path(file).c_str()));
}

std::string library_failure() {
    return std::system_category().message(static_cast<int>(library_error));
}

void* find_loaded_library(const char* file_name) {
    HMODULE library = nullptr;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, file_name, &library);
    return library;
}

void* find_symbol(void* library, const char* name) {
    return noting_failure(GetProcAddress(static_cast<HMODULE>(library), name));
}

void* find_global_symbol(const char* name) {
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), nullptr, 0, &bytes);
    std::vector<HMODULE> libraries(bytes / sizeof(HMODULE));
    EnumProcessModules(GetCurrentProcess(), libraries.data(), bytes, &bytes);
    for (HMODULE library : libraries) {
        if (void* address = find_symbol(library, name)) {
            return address;
        }
    }
    return nullptr;
}

std::string library_holding(const void* address) {
    constexpr DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE library = nullptr;
    if (GetModuleHandleExW(flags, static_cast<const wchar_t*>(address), &library) == 0) {
        return {};
    }
    return text_from(
        [&](wchar_t* text, DWORD size) { return GetModuleFileNameW(library, text, size); });
}

std::optional<std::string> path_variable(const char* name) {
    const std::wstring key = wide(name);
    if (GetEnvironmentVariableW(key.c_str(), nullptr, 0) == 0) {
        return std::nullopt;
    }
    return text_from([&](wchar_t* text, DWORD size) {
        return GetEnvironmentVariableW(key.c_str(), text, size);
    });
}

void set_path_variable(const char* name, const std::string& value) {
    _wputenv_s(wide(name).c_str(), wide(value).c_str());
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    return _aligned_malloc(bytes, alignment);
}

void free_aligned(void* block) {
    _aligned_free(block);
}

struct PlainLocale::Outer {
    int sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    std::string name = std::setlocale(LC_NUMERIC, nullptr);
};

PlainLocale::PlainLocale() : outer_(std::make_unique<Outer>()) {
    std::setlocale(LC_NUMERIC, "C");
}

PlainLocale::~PlainLocale() {
    std::setlocale(LC_NUMERIC, outer_->name.c_str());
    _configthreadlocale(outer_->sharing);
}

}  // namespace pinion

#endif
