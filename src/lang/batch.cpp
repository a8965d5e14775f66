#include "lang/batch.hpp"

#include <algorithm>

#include "array/fusion/usage.hpp"
#include "array/placement.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {

void Batch::put(const Symbol* symbol, const Array* array) {
    constexpr std::size_t most_entries = 256;
    const bool is_kept = array != nullptr && array->is_deferred() && !symbol->is_unread;
    if (is_kept && (entries_.size() == most_entries || is_tight(*array))) {
        flush("memory is short, or many results are waiting", array);
    }
    drop(symbol);
    if (is_kept && array->is_deferred()) {
        array->storage().set_wanted(true);
        entries_.push_back({symbol, *array});
    }
}

void Batch::drop(const Symbol* symbol) {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.symbol == symbol; });
    if (found == entries_.end()) {
        return;
    }
    const Array dropped = found->array;
    entries_.erase(found);
    const auto shares = [&](const Entry& entry) {
        return &entry.array.storage() == &dropped.storage();
    };
    dropped.storage().set_wanted(std::any_of(entries_.begin(), entries_.end(), shares));
}

bool Batch::depends_on(const Array& array) const {
    return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
        return usage_of(array.storage(), entry.array, array.layout()).references > 0;
    });
}

void Batch::compute(std::string_view reason, const Array* extra) {
    std::vector<Array> arrays;
    arrays.reserve(entries_.size() + 1);
    for (Entry& entry : entries_) {
        arrays.push_back(std::move(entry.array));
    }
    entries_.clear();
    if (extra != nullptr) {
        arrays.push_back(*extra);
    }
    const Reason why(reason);
    evaluate(arrays);
}

bool Batch::is_tight(const Array& array) const {
    const DeviceInfo& device = current_device().info();
    const std::int64_t limit = settings().memory_limit;
    const std::size_t capacity =
        limit < 0 ? device.memory : std::min(device.memory, static_cast<std::size_t>(limit));
    std::size_t needed = static_cast<std::size_t>(stats().bytes_live) + array.storage().bytes();
    for (const Entry& entry : entries_) {
        needed += entry.array.storage().bytes();
    }
    return array.storage().bytes() > device.max_allocation || needed > capacity / 4 * 3;
}

}  // namespace pinion
