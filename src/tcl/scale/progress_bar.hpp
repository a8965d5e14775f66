#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "tcl/core/object.hpp"

namespace pinion::tcl {

/// A line on standard error, if that is a terminal. It appears only once a job has proved long,
/// and goes when the job ends.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (width_ > 0) {
            write("\r" + std::string(width_, ' ') + "\r");
        }
    }

    void show(std::int64_t done, std::int64_t total) {
        // Each pass over the slabs counts from the start.
        if (std::exchange(done_, done) == total) {
            start_ = Clock::now();
            next_showing_ = width_ > 0 ? 0 : next_showing_;
        }
        const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
        if (seconds < next_showing_ || done == 0) {
            return;
        }
        next_showing_ = seconds + 0.1;
        constexpr std::size_t cells = 30;
        const double part = static_cast<double>(done) / static_cast<double>(total);
        const std::string line =
            fmt::format("[{:<{}}] {:3d}%  {} of {} rows, {:.0f} s left",
                        std::string(static_cast<std::size_t>(part * cells), '#'), cells,
                        static_cast<int>(part * 100), done, total, seconds / part - seconds);
        width_ = std::max(width_, line.size());
        write(fmt::format("\r{:<{}}", line, width_));
    }

private:
    using Clock = std::chrono::steady_clock;

    // The script may close or replace the channel at any time.
    static void write(const std::string& text) {
        Tcl_Channel channel = Tcl_GetStdChannel(TCL_STDERR);
        const std::string_view kind =
            channel != nullptr ? Tcl_ChannelName(Tcl_GetChannelType(channel)) : "";
        if (kind == "tty" || kind == "console") {
            Tcl_WriteChars(channel, text.c_str(), -1);
            Tcl_Flush(channel);
        }
    }

    Clock::time_point start_ = Clock::now();
    double next_showing_ = 0.5;
    std::size_t width_ = 0;
    std::int64_t done_ = 0;
};

}  // namespace pinion::tcl
