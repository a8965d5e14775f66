#include "lang/run/batch.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/node.hpp"
#include "array/graph/usage.hpp"
#include "array/indexing/assign.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// The bytes that must reach the device before a deferred storage can be computed. What is wanted
// has been counted already.
std::size_t bytes_to_upload(const Storage& deferred, std::vector<const Storage*>& seen) {
    std::size_t bytes = 0;
    for (const Array& operand : deferred.node()->operands) {
        const Storage& storage = operand.storage();
        const bool is_counted = operand.is_deferred() && storage.is_wanted();
        if (storage.device() != nullptr || storage.count() == 1 || is_counted ||
            std::find(seen.begin(), seen.end(), &storage) != seen.end()) {
            continue;
        }
        seen.push_back(&storage);
        bytes += operand.is_deferred() ? bytes_to_upload(storage, seen) : storage.bytes();
    }
    return bytes;
}

std::size_t bytes_to_compute(const Array& deferred) {
    std::vector<const Storage*> seen;
    return deferred.storage().bytes() + bytes_to_upload(deferred.storage(), seen);
}

}  // namespace

void Batch::put(const Symbol* symbol, const Array* array) {
    constexpr std::size_t most_entries = 256;
    const bool is_kept = array != nullptr && array->is_deferred() && !symbol->is_unread;
    const std::size_t bytes = is_kept ? bytes_to_compute(*array) : 0;
    if (is_kept && (entries_.size() == most_entries || is_tight(bytes))) {
        flush("memory is short, or many results are waiting", array);
    }
    drop(symbol);
    if (is_kept && array->is_deferred()) {
        array->storage().set_wanted(true);
        entries_.push_back({symbol, *array, bytes});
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

// An entry that is the target would keep the write from working in place. And one kernel for both
// takes the target's new storage before the entries have let go of their operands.
std::vector<Array> Batch::before_write(const Array& target) {
    if (!depends_on(target)) {
        return {};
    }
    const auto is_target = [&](const Entry& entry) {
        return &entry.array.storage() == &target.storage();
    };
    if (std::any_of(entries_.begin(), entries_.end(), is_target) || is_tight(target.bytes())) {
        flush(overwrites_its_operand);
    }
    return arrays();
}

std::vector<Array> Batch::arrays() const {
    std::vector<Array> result;
    result.reserve(entries_.size() + 1);
    for (const Entry& entry : entries_) {
        result.push_back(entry.array);
    }
    return result;
}

void Batch::compute(std::string_view reason, const Array* extra) {
    std::vector<Array> all = arrays();
    entries_.clear();
    if (extra != nullptr) {
        all.push_back(*extra);
    }
    const Reason why(reason);
    evaluate(all);
}

bool Batch::is_tight(std::size_t bytes) const {
    const DeviceInfo& device = current_device().info();
    std::size_t needed = static_cast<std::size_t>(stats().bytes_live) + bytes;
    for (const Entry& entry : entries_) {
        needed += entry.bytes;
    }
    return bytes > device.max_allocation || needed > usable_memory(device.memory) / 4 * 3;
}

}  // namespace pinion
