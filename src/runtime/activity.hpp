#pragma once

// What the calling thread has asked of its devices: running totals, and a trace on request.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pinion {

struct Stats {
    std::int64_t launches = 0;
    /// Launches, transfers, copies and fills.
    std::int64_t commands = 0;
    /// Programs compiled from source.
    std::int64_t builds = 0;
    /// Programs loaded from the cache folder instead.
    std::int64_t cache_hits = 0;
    std::int64_t uploads = 0;
    std::int64_t downloads = 0;
    std::int64_t bytes_uploaded = 0;
    std::int64_t bytes_downloaded = 0;
    /// Device memory that arrays hold, the most that they have held, and that kept for reuse.
    std::int64_t bytes_live = 0;
    std::int64_t bytes_peak = 0;
    std::int64_t bytes_pooled = 0;
};

Stats& stats();

struct TraceEntry {
    /// "kernel", "upload", "download", "copy" or "fill"; or "loop", whose name says how one runs.
    std::string_view kind;
    std::string name;
    /// Why the work ran at this point instead of merging with what follows.
    std::string reason;
    /// The part of a kernel's source that was generated for it.
    std::string source;
    std::size_t bytes = 0;
    double seconds = 0;
};

/// While it lives, device work is timed and recorded, one command at a time.
class Trace {
public:
    Trace();
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace();

    /// The innermost trace of this thread, or null.
    static Trace* active();

    void add(TraceEntry entry);
    const std::vector<TraceEntry>& entries() const { return entries_; }

private:
    Trace* outer_;
    std::vector<TraceEntry> entries_;
};

/// While it lives, gives the reason that a trace records, unless it is empty. `text` must outlive
/// it.
class Reason {
public:
    explicit Reason(std::string_view text);
    Reason(const Reason&) = delete;
    Reason& operator=(const Reason&) = delete;
    ~Reason();

private:
    std::string_view outer_;
};

}  // namespace pinion
