#pragma once

// Transfers that do not wait. Uploads and downloads have a queue each, beside the device's own, so
// that both run while kernels do. The caller keeps the memory at both ends until they have ended.

#include "runtime/device.hpp"

namespace pinion {

/// A point in a device's work. An empty one has been reached.
class Milestone {
public:
    Milestone() = default;
    explicit Milestone(Handle<cl_event> event) : event_(std::move(event)) {}

    /// The end of all that is in the device's own queue now.
    static Milestone of(Device& device);

    /// These two throw if the work before it has failed.
    bool is_reached() const;
    void wait() const;

    /// Null if it is empty.
    cl_event event() const { return event_.get(); }

private:
    Handle<cl_event> event_;
};

/// Copies to the start of `buffer`, once `vacated` is reached. Gives the end of the copy.
Milestone start_upload(Device& device, cl_mem buffer, const void* from, std::size_t bytes,
                       const Milestone& vacated);

/// Copies from `buffer`, after all that is in the device's own queue now. Gives the end of the
/// copy.
Milestone start_download(Device& device, cl_mem buffer, std::size_t offset, void* to,
                         std::size_t bytes);

/// Makes whatever goes into the device's own queue from now on wait for `milestone`.
void hold_back(Device& device, const Milestone& milestone);

/// Waits for the device's transfers and kernels, whether they succeed or not.
void settle(Device& device) noexcept;

}  // namespace pinion
