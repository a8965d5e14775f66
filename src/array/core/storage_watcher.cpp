#include "array/core/storage_watcher.hpp"

#include <utility>

namespace pinion {
namespace {

thread_local StorageWatcher* thread_watcher = nullptr;

}  // namespace

StorageWatcher::StorageWatcher() : outer_(std::exchange(thread_watcher, this)) {
    ++living;
}

StorageWatcher::~StorageWatcher() {
    thread_watcher = outer_;
    --living;
}

StorageWatcher* StorageWatcher::innermost_of_thread() {
    return thread_watcher;
}

}  // namespace pinion
