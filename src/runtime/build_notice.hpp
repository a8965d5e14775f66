#pragma once

#include <chrono>
#include <future>
#include <thread>

#include "runtime/discovery.hpp"

namespace pinion {

/// It lives as long as one build. When a process's builds have taken a second in all, it says once
/// what the wait is for, if standard error is a terminal.
class BuildNotice {
public:
    explicit BuildNotice(const DeviceInfo& device);
    BuildNotice(const BuildNotice&) = delete;
    BuildNotice& operator=(const BuildNotice&) = delete;
    ~BuildNotice();

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::promise<void> ended_;
    std::thread timer_;
};

}  // namespace pinion
