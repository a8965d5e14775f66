#include "array/core/storage.hpp"

#include "array/core/placement.hpp"
#include "array/core/storage_watcher.hpp"
#include "array/graph/numbers.hpp"
#include "runtime/host_memory.hpp"

namespace pinion {
namespace {

constexpr std::size_t smallest_pooled = std::size_t{1} << 16;

// One round trip to a device takes as long as downloading about this many bytes.
constexpr std::size_t bytes_per_round_trip = std::size_t{1} << 16;
constexpr std::size_t free_single_accesses = 32;
constexpr std::size_t most_lent_elements = 8;

}  // namespace

Storage::Storage(DType type, std::int64_t count) : type_(type), count_(count) {}

Storage::Storage(DType type, std::int64_t count, std::unique_ptr<Node> node)
    : type_(type), count_(count), node_(std::move(node)) {}

Storage::~Storage() {
    for (auto* watcher = StorageWatcher::innermost(); watcher != nullptr;
         watcher = watcher->outer()) {
        watcher->forget(this);
    }
}

void Storage::allocate_on_host() {
    if (bytes() <= inline_bytes_.size()) {
        host_ = inline_bytes_.data();
    } else if (bytes() < smallest_pooled) {
        heap_bytes_ = std::make_unique_for_overwrite<std::byte[]>(bytes());
        host_ = heap_bytes_.get();
    } else {
        if (on_device_) {
            pin_host_memory(device_->context(), device_->info().id);
        }
        pooled_bytes_ = allocate_host(bytes());
        host_ = pooled_bytes_.bytes();
    }
}

void Storage::compute_if_deferred(Access access, void (*compute)(const Array&)) {
    if (!node_) {
        return;
    }
    if (access == Access::replace) {
        node_.reset();
    } else {
        compute(Array(Ref<Storage>(this), Layout::row_major(node_->shape)));
    }
}

std::byte* Storage::bring_to_host(Access access) {
    compute_if_deferred(access, evaluate_for_host);
    if (host_ == nullptr) {
        allocate_on_host();
    }
    if (!on_host_ && on_device_ && access != Access::replace) {
        device_->download(device_block_.buffer(), 0, host_, bytes());
    }
    on_host_ = true;
    if (access != Access::read && on_device_) {
        on_device_ = false;
        device_block_ = {};
    }
    return host_;
}

cl_mem Storage::buffer(Device& device, Access access) {
    compute_if_deferred(access, evaluate);
    single_writes_ = 0;
    if (this->device() != &device) {
        Block block = device.allocate(bytes());
        // From one device to another, the way is through the host.
        if (access != Access::replace && (on_host_ || on_device_)) {
            device.upload(block.buffer(), 0, host(Access::read), bytes());
        }
        const Ref<Device> left(this->device());
        resolve(device, std::move(block));
        // A script's own queue may have yet to read the old block. The pool would lend it again,
        // but the driver keeps what it is given back until such work ends.
        if (left) {
            left->trim();
        }
    }
    if (access != Access::read) {
        on_host_ = false;
        single_reads_ = 0;
        host_ = nullptr;
        heap_bytes_.reset();
        pooled_bytes_ = {};
    }
    return device_block_.buffer();
}

void Storage::resolve(Device& device, Block block) {
    device_ = Ref<Device>(&device);
    device_block_ = std::move(block);
    on_device_ = true;
    node_.reset();
}

// A script that walks the elements soon pays for having all of them on the host.
bool Storage::is_walk(std::size_t single_accesses) const {
    return single_accesses > free_single_accesses + bytes() / bytes_per_round_trip;
}

Scalar Storage::read(std::int64_t position) {
    compute_if_deferred(Access::read, evaluate_for_host);
    const std::size_t size = size_of(type_);
    const std::size_t start = static_cast<std::size_t>(position) * size;
    if (on_host_ || is_walk(++single_reads_) || bytes() <= inline_bytes_.size()) {
        return {type_, host(Access::read) + start};
    }
    Scalar value(type_);
    device_->download(device_block_.buffer(), start, value.data(), size);
    return value;
}

void Storage::write(std::int64_t position, const Scalar& value) {
    compute_if_deferred(Access::update, evaluate);
    const std::size_t size = size_of(type_);
    const std::size_t start = static_cast<std::size_t>(position) * size;
    if (!on_device_ || (on_host_ && is_walk(++single_writes_))) {
        std::memcpy(host(Access::update) + start, value.data(), size);
        return;
    }
    device_->fill(device_block_.buffer(), start, size, value.data(), size);
    if (on_host_) {
        std::memcpy(host_ + start, value.data(), size);
    }
}

bool Storage::lends_element() {
    return ++single_reads_ <= most_lent_elements;
}

void Storage::continue_walk(const Storage& earlier) {
    single_reads_ = earlier.single_reads_;
    visiting_ = (earlier.visiting_ || earlier.on_host_) && bytes() <= most_visiting_bytes;
}

}  // namespace pinion
