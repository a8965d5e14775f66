#include "runtime/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/system_libc.hpp"

namespace pinion {
namespace {

// Gives whether the variable is set.
bool read_count(const char* variable, std::int64_t& count) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == 0) {
        return false;
    }
    const std::string_view text = value;
    const char* const end = text.data() + text.size();
    const auto [stop, status] = std::from_chars(text.data(), end, count);
    if (stop != end || status != std::errc() || count < 0) {
        throw Error({"VALUE", "SETTING"}, "bad {} {}: must be a whole number, 0 or more", variable,
                    quote(text));
    }
    return true;
}

Settings from_environment() {
    Settings result;
    if (read_count("PINION_HOST_LIMIT", result.host_limit)) {
        result.warm_up = 0;
    }
    read_count("PINION_WARMUP", result.warm_up);
    read_count("PINION_LOOP_LIMIT", result.loop_limit);
    read_count("PINION_POOL_LIMIT", result.pool_limit);
    read_count("PINION_MEMORY_LIMIT", result.memory_limit);
    read_count("PINION_FILE_LIMIT", result.file_limit);
    read_count("PINION_CACHE_LIMIT", result.cache_limit);
    if (const std::optional<std::string> folder = path_variable("PINION_CACHE_DIR")) {
        result.cache_folder = *folder;
    } else if (const std::string caches = user_cache_folder(); !caches.empty()) {
        result.cache_folder = caches + "/pinion";
    }
    return result;
}

thread_local const Settings* adopted_settings = nullptr;

}  // namespace

Settings& settings() {
    thread_local Settings own = adopted_settings != nullptr
                                    ? *std::exchange(adopted_settings, nullptr)
                                    : from_environment();
    return own;
}

void adopt_settings(const Settings& chosen) {
    adopted_settings = &chosen;
    settings();
}

std::size_t usable_memory(std::size_t device_memory) {
    const std::int64_t limit = settings().memory_limit;
    return limit < 0 ? device_memory : std::min(device_memory, static_cast<std::size_t>(limit));
}

}  // namespace pinion
