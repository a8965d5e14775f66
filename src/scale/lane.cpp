#include "scale/lane.hpp"

#include "array/core/placement.hpp"
#include "runtime/device_scope.hpp"
#include "runtime/host_memory.hpp"

namespace pinion::scale {

Lane::~Lane() {
    if (device_ != nullptr && !flights_.empty()) {
        settle(*device_);
    }
}

// A GPU uploads one slab, computes another and downloads a third. A CPU does all with the same
// cores, and needs only to have the next slab at hand.
bool Lane::is_full() const {
    const bool is_discrete = device_ != nullptr && !device_->info().shares_host_memory;
    return load() >= (is_discrete ? 3 : 2);
}

Lane::Berth Lane::reserve(std::size_t bytes) const {
    Block block = device_->allocate(bytes);
    return {std::move(block), Milestone::of(*device_)};
}

Array Lane::upload(const Array& input, std::size_t next_bytes) {
    if (device_ == nullptr || input.size() == 0 ||
        (needs_float64(input.type()) && !device_->info().has_float64)) {
        return input;
    }
    Berth berth = std::exchange(next_berth_, {});
    if (berth.block.size() < input.bytes()) {
        berth = reserve(std::max(input.bytes(), next_bytes));
    }
    // Reserved before this slab's kernels are queued, so that the next upload need not wait for
    // them.
    if (next_bytes > 0) {
        next_berth_ = reserve(next_bytes);
    }
    hold_back(*device_, start_upload(*device_, berth.block.buffer(), input.host_bytes(),
                                     input.bytes(), berth.vacated));
    const Array slab(input.type(), input.shape());
    slab.storage().resolve(*device_, std::move(berth.block));
    return slab.with_channels_of(input);
}

// The milestone also follows the slab's upload, whatever the result was made from.
Milestone Lane::download(Array& result, const Array& room) const {
    if (device_ == nullptr || result.size() == 0 || result.storage().device() != device_) {
        copy_to_memory(result, room.writable_host_bytes());
        return device_ != nullptr ? Milestone::of(*device_) : Milestone();
    }
    if (!result.is_dense()) {
        result = dense_on_device(result, *device_);
    }
    const std::size_t offset = static_cast<std::size_t>(result.offset()) * size_of(result.type());
    return start_download(*device_, result.buffer(*device_), offset, room.writable_host_bytes(),
                          result.bytes());
}

bool Lane::start(Source& source, Rows wide, const Compute& compute, Sink& sink, Rows rows,
                 std::size_t next_bytes) {
    if (device_ != nullptr) {
        pin_host_memory(device_->context(), device_->info().id);
    }
    const Array input = source.read(wide);
    const DeviceScope scope(device_);
    // The upload may still be reading `input`.
    const auto await_upload = [&] {
        if (device_ != nullptr) {
            settle(*device_);
        }
    };
    try {
        std::optional<Array> result = compute(upload(input, next_bytes));
        if (!result) {
            await_upload();
            return false;
        }
        // The command may have chosen another device.
        const DeviceScope again(device_);
        const Array room = sink.room_for(rows, ArrayForm::of(*result));
        Milestone end = download(*result, room);
        flights_.push_back({rows, room, std::move(end), input, std::move(*result)});
        return true;
    } catch (...) {
        await_upload();
        next_berth_ = {};
        throw;
    }
}

}  // namespace pinion::scale
