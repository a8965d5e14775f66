#pragma once

#include <atomic>

namespace pinion {

class Storage;

/// While one lives, it hears of each storage that ends in its thread. So it can know storages by
/// their addresses without holding them, which would keep their memory from being reused.
class StorageWatcher {
public:
    StorageWatcher(const StorageWatcher&) = delete;
    StorageWatcher& operator=(const StorageWatcher&) = delete;

    /// The thread's newest, or null. With none in the process, this costs one load.
    static StorageWatcher* innermost() {
        return living.load(std::memory_order_relaxed) > 0 ? innermost_of_thread() : nullptr;
    }

    /// The one that was innermost before it.
    StorageWatcher* outer() const { return outer_; }

    virtual void forget(const Storage* storage) noexcept = 0;

protected:
    StorageWatcher();
    virtual ~StorageWatcher();

private:
    static StorageWatcher* innermost_of_thread();

    static inline std::atomic<int> living = 0;
    StorageWatcher* outer_;
};

}  // namespace pinion
