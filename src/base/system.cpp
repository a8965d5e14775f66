#include "base/system.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"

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

}  // namespace pinion
