#include "runtime/transfer.hpp"

#include "runtime/device_memory.hpp"
#include "runtime/finish.hpp"
#include "runtime/postponed_checks.hpp"
#include "runtime/thread_end.hpp"

namespace pinion {
namespace {

/// Each is made on first use.
struct TransferQueues final : Counted {
    Handle<cl_command_queue> uploads;
    Handle<cl_command_queue> downloads;
};

template <class Function, class Pointer>
Milestone start_transfer(Device& device, Handle<cl_command_queue>& queue, std::string_view call,
                         Function function, cl_mem buffer, std::size_t offset, Pointer host,
                         std::size_t bytes, const Milestone& after) {
    check_devices_usable();
    if (!queue) {
        queue = create("clCreateCommandQueue", clCreateCommandQueue, device.context(),
                       device.info().id, cl_command_queue_properties{0});
    }
    cl_event awaited = after.event();
    Handle<cl_event> ended;
    const auto enqueue = [&] {
        return function(queue.get(), buffer, CL_FALSE, offset, bytes, host,
                        awaited != nullptr ? 1U : 0U, awaited != nullptr ? &awaited : nullptr,
                        ended.receive());
    };
    check_on(device, retry_with_empty_pools(enqueue), call);
    check(clFlush(queue.get()), "clFlush");
    return Milestone(std::move(ended));
}

}  // namespace

Milestone Milestone::of(Device& device) {
    check_devices_usable();
    return Milestone(mark_queue(device.queue()));
}

bool Milestone::is_reached() const {
    if (!event_) {
        return true;
    }
    const auto status =
        query<cl_int>("clGetEventInfo", clGetEventInfo, event(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) {
        throw driver_error(status, "clGetEventInfo", "the device could not finish its work");
    }
    return status == CL_COMPLETE;
}

void Milestone::wait() const {
    if (cl_event awaited = event()) {
        check(clWaitForEvents(1, &awaited), "clWaitForEvents");
    }
}

// A trace times one command at a time, so under one these two wait.
Milestone start_upload(Device& device, cl_mem buffer, const void* from, std::size_t bytes,
                       const Milestone& vacated) {
    if (Trace::active() != nullptr) {
        device.upload(buffer, 0, from, bytes);
        return {};
    }
    Milestone end =
        start_transfer(device, device.attachment<TransferQueues>().uploads, "clEnqueueWriteBuffer",
                       clEnqueueWriteBuffer, buffer, 0, from, bytes, vacated);
    ++stats().uploads;
    stats().bytes_uploaded += static_cast<std::int64_t>(bytes);
    return end;
}

Milestone start_download(Device& device, cl_mem buffer, std::size_t offset, void* to,
                         std::size_t bytes) {
    if (Trace::active() != nullptr) {
        device.download(buffer, offset, to, bytes);
        return {};
    }
    make_postponed_checks(device);
    Milestone end =
        start_transfer(device, device.attachment<TransferQueues>().downloads, "clEnqueueReadBuffer",
                       clEnqueueReadBuffer, buffer, offset, to, bytes, Milestone::of(device));
    ++stats().downloads;
    stats().bytes_downloaded += static_cast<std::int64_t>(bytes);
    return end;
}

void hold_back(Device& device, const Milestone& milestone) {
    if (cl_event awaited = milestone.event()) {
        check(clEnqueueBarrierWithWaitList(device.queue(), 1, &awaited, nullptr),
              "clEnqueueBarrierWithWaitList");
    }
}

void settle(Device& device) noexcept {
    if (in_forked_child() || thread_has_ended()) {
        return;
    }
    const TransferQueues& queues = device.attachment<TransferQueues>();
    if (queues.uploads) {
        finish_queue(queues.uploads.get());
    }
    device.settle();
    if (queues.downloads) {
        finish_queue(queues.downloads.get());
    }
}

}  // namespace pinion
