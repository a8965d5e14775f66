#include "runtime/build_notice.hpp"

#include <atomic>
#include <cstdio>
#include <system_error>

#include "runtime/settings.hpp"

namespace pinion {
namespace {

constexpr std::chrono::milliseconds longest_silence{1000};

std::atomic<std::chrono::milliseconds::rep> milliseconds_of_builds = 0;
std::atomic<bool> has_given_notice = false;

}  // namespace

BuildNotice::BuildNotice(const DeviceInfo& device) {
    if (has_given_notice || !standard_error_is_terminal()) {
        return;
    }
    const auto deadline =
        start_ + longest_silence - std::chrono::milliseconds(milliseconds_of_builds);
    std::string text =
        fmt::format("pinion: building kernels for {}{}\n", device.name,
                    settings().cache_folder.empty() ? "" : "; later runs will reuse them");
    try {
        timer_ = std::thread([ended = ended_.get_future(), deadline, text = std::move(text)] {
            if (ended.wait_until(deadline) == std::future_status::timeout &&
                !has_given_notice.exchange(true)) {
                std::fputs(text.c_str(), stderr);
            }
        });
    } catch (const std::system_error&) {
        // The build can do without.
    }
}

BuildNotice::~BuildNotice() {
    const auto taken = std::chrono::steady_clock::now() - start_;
    milliseconds_of_builds += std::chrono::duration_cast<std::chrono::milliseconds>(taken).count();
    if (timer_.joinable()) {
        ended_.set_value();
        timer_.join();
    }
}

}  // namespace pinion
