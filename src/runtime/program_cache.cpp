#include "runtime/program_cache.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "base/file.hpp"
#include "base/system_files.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

namespace fs = std::filesystem;

// The folder may hold other files too, and only those with this extension are ever entries.
constexpr std::string_view entry_extension = ".pinion-program";

struct CacheEntry {
    fs::file_time_type last_use;
    std::int64_t bytes;
    fs::path path;
};

/// What this process may still store before it has to look at the folder again.
struct CacheAllowance {
    std::string folder;
    std::int64_t limit = 0;
    std::int64_t bytes = 0;
};

std::string cache_path(const std::string& key) {
    return settings().cache_folder + "/" + key;
}

// Where a file can't be written without a name, as on NFS, a killed process leaves its draft.
void remove_if_abandoned(const fs::directory_entry& file) {
    std::error_code ignored;
    if (path_string(file.path().filename()).starts_with(".pinion-") &&
        file.path().extension() == ".part" &&
        file.last_write_time(ignored) < fs::file_time_type::clock::now() - std::chrono::days(1)) {
        fs::remove(file.path(), ignored);
    }
}

std::vector<CacheEntry> list_entries(const std::string& folder) {
    std::vector<CacheEntry> entries;
    std::error_code stopped;
    for (fs::directory_iterator file(system_path(folder), stopped);
         file != fs::directory_iterator(); file.increment(stopped)) {
        if (file->path().extension() != entry_extension) {
            remove_if_abandoned(*file);
            continue;
        }
        // Another process may have removed it meanwhile.
        std::error_code gone;
        const auto bytes = static_cast<std::int64_t>(file->file_size(gone));
        if (!gone) {
            entries.push_back({file->last_write_time(gone), bytes, file->path()});
        }
    }
    return entries;
}

/// Keeps the most recently used entries that fit in `most_bytes`.
void prune_cache(const std::string& folder, std::int64_t most_bytes) {
    std::vector<CacheEntry> entries = list_entries(folder);
    std::sort(entries.begin(), entries.end(),
              [](const CacheEntry& a, const CacheEntry& b) { return a.last_use > b.last_use; });
    std::int64_t total = 0;
    for (const CacheEntry& entry : entries) {
        total += entry.bytes;
        if (total > most_bytes) {
            std::error_code ignored;
            fs::remove(entry.path, ignored);
        }
    }
}

// Listing a full folder takes about as long as a build, so each look makes room for several.
void make_room_in_cache(std::int64_t bytes) {
    constexpr std::int64_t looks_to_fill = 16;
    static std::mutex mutex;
    static auto& allowance = *new CacheAllowance;
    const std::lock_guard lock(mutex);
    const std::string& folder = settings().cache_folder;
    const std::int64_t limit = settings().cache_limit;
    if (allowance.bytes < bytes || allowance.folder != folder || allowance.limit != limit) {
        allowance = {folder, limit, std::max(bytes, limit / looks_to_fill)};
        prune_cache(folder, limit - allowance.bytes);
    }
    allowance.bytes -= bytes;
}

}  // namespace

bool includes_files(std::string_view source) {
    constexpr std::string_view word = "include";
    for (std::size_t at = source.find(word); at != std::string_view::npos;
         at = source.find(word, at + 1)) {
        // The word is also plain English, so it counts only after a "#" on its line.
        const std::size_t before = source.find_last_of("#\n", at);
        if (before != std::string_view::npos && source[before] == '#') {
            return true;
        }
    }
    return false;
}

std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options) {
    if (settings().cache_folder.empty() || includes_files(source) ||
        options.find("-include") != std::string_view::npos) {
        return {};
    }
    std::string identity;
    for (const std::string_view part : std::initializer_list<std::string_view>{
             PINION_VERSION, device.platform_name, device.platform_version, device.name,
             device.version, device.driver_version, options, source}) {
        identity += fmt::format("{}:{}", part.size(), part);
    }
    return digest(identity).append(entry_extension);
}

std::optional<std::string> load_cached(const std::string& key) {
    if (key.empty()) {
        return std::nullopt;
    }
    try {
        const std::string bytes = read_file(cache_path(key));
        const std::optional<std::string_view> payload = unseal(bytes);
        if (!payload) {
            return std::nullopt;
        }
        // Many file systems do not keep the time of a read.
        std::error_code ignored;
        fs::last_write_time(system_path(cache_path(key)), fs::file_time_type::clock::now(),
                            ignored);
        return std::string(*payload);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void store_cached(const std::string& key, std::string_view payload) {
    if (key.empty() || payload.empty()) {
        return;
    }
    const std::string sealed = seal(payload);
    if (std::ssize(sealed) > settings().cache_limit) {
        return;
    }
    // What is in the folder gets run, so a new one is the user's alone.
    const fs::path folder = system_path(settings().cache_folder);
    if (std::error_code ignored; fs::create_directories(folder, ignored)) {
        fs::permissions(folder, fs::perms::owner_all, ignored);
    }
    make_room_in_cache(std::ssize(sealed));
    try {
        AtomicFile file(cache_path(key));
        file.write(sealed);
        file.commit();
    } catch (const Error&) {
        // The next run builds again.
    }
}

}  // namespace pinion
