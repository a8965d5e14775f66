#include "array/indexing/write.hpp"

#include "array/core/placement.hpp"
#include "array/device/map.hpp"
#include "array/host/map.hpp"
#include "runtime/settings.hpp"

namespace pinion {

Device* device_for_store(const Array& target, std::int64_t count, const Array& value) {
    const Storage& storage = target.storage();
    if (storage.device() != nullptr) {
        return choose_device(std::max(count, settings().host_limit), target.type(), {});
    }
    if (storage.is_on_host() && count < settings().host_limit) {
        return nullptr;
    }
    return choose_device(count, target.type(), {&value});
}

void store(const Array& target, const Array& value, std::span<const Array> alongside) {
    if (target.size() == 0) {
        return;
    }
    evaluate(target);
    if (target.size() == 1 && value.storage().is_on_host()) {
        target.storage().write(target.offset(), value.item());
    } else if (Device* device = device_for_store(target, target.size(), value)) {
        store_on_device(*device, target, value, alongside);
    } else {
        const Array source = value.storage().is_on_host() ? value : dense_on_host(value);
        map_on_host(cast_loop(target.type(), target.type()), target, std::array{&source});
    }
}

}  // namespace pinion
