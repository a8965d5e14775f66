#include "array/indexing/write.hpp"

#include "array/core/placement.hpp"
#include "array/graph/defer.hpp"
#include "array/host/map.hpp"
#include "array/operations/elementwise.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

void store_on_device(Device& device, const Array& target, const Array& value) {
    target.writable_buffer(device);
    const Array written = defer_store(target, value);
    evaluate(written);
    target.storage().resolve(device, written.storage().surrender());
}

}  // namespace

Device* device_for_store(const Array& target, std::int64_t count, const Array& value) {
    const Storage& storage = target.storage();
    if (storage.device() != nullptr || target.is_deferred()) {
        return capable_device(target.type());
    }
    if (storage.is_on_host() && count < settings().host_limit) {
        return nullptr;
    }
    return choose_device(count, target.type(), {&value});
}

void store(const Array& target, const Array& value) {
    if (target.size() == 0) {
        return;
    }
    evaluate(target);
    if (target.size() == 1 && value.storage().is_on_host()) {
        target.storage().write(target.offset(), value.item());
    } else if (Device* device = device_for_store(target, target.size(), value)) {
        store_on_device(*device, target, value);
    } else {
        const Array source = value.storage().is_on_host() ? value : dense_on_host(value);
        map_on_host(cast_loop(target.type(), target.type()), target, std::array{&source});
    }
}

Array patched(const Array& base, const Layout& place, const Array& piece) {
    if (place.size() == 0) {
        return copy(base);
    }
    if (choose_device(base.size(), base.type(), {&base, &piece}) != nullptr) {
        return defer_patch(base, place, piece);
    }
    Array result = to_host(base);
    store(result.view(place), piece);
    return result;
}

}  // namespace pinion
