#include "array/graph/batch.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/graph.hpp"
#include "array/graph/numbers.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

constexpr std::size_t most_entries = 256;

thread_local Batch* newest_batch = nullptr;

// The bytes that must reach the device before a deferred storage can be computed. A wanted operand
// is left out, since it has an entry of its own in the batch.
std::size_t bytes_to_upload(const Storage& deferred, std::vector<const Storage*>& seen) {
    if (!deferred.node()->may_upload) {
        return 0;
    }
    std::size_t bytes = 0;
    for (const Array& operand : deferred.node()->operands) {
        const Storage& storage = operand.storage();
        const bool is_counted = operand.is_deferred() && storage.is_wanted();
        if (storage.device() != nullptr || is_counted ||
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

bool is_read_by(std::span<const Array> readers, const Array& array) {
    return Graph(readers).contains(array.storage());
}

}  // namespace

Batch::Batch() : outer_(std::exchange(newest_batch, this)) {}

Batch::~Batch() {
    newest_batch = outer_;
}

Batch* Batch::active() {
    return newest_batch;
}

void Batch::put(Owner owner, const Array* array) {
    const bool is_kept = array != nullptr && array->is_deferred();
    const std::size_t bytes = is_kept ? bytes_to_compute(*array) : 0;
    drop(owner);
    if (is_kept && (entries_.size() == most_entries || is_tight(bytes))) {
        flush("memory is short, or many results are waiting", array);
    } else if (is_kept) {
        array->storage().set_wanted(true);
        entries_.push_back({owner, *array, bytes});
    }
}

void Batch::drop(Owner owner) {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.owner == owner; });
    if (found == entries_.end()) {
        return;
    }
    const Ref<Storage> dropped(&found->array.storage());
    entries_.erase(found);
    const auto shares = [&](const Entry& entry) { return &entry.array.storage() == dropped.get(); };
    dropped->set_wanted(std::any_of(entries_.begin(), entries_.end(), shares));
}

const Array* Batch::find(Owner owner) const {
    const auto found = std::ranges::find(entries_, owner, &Entry::owner);
    return found != entries_.end() && found->array.is_deferred() ? &found->array : nullptr;
}

std::vector<Array> Batch::arrays() const {
    std::vector<Array> all;
    all.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        all.push_back(entry.array);
    }
    return all;
}

std::size_t Batch::elementwise_nodes() const {
    const Graph graph(arrays());
    const auto is_in_step = [](const Array& operand) {
        return !operand.is_deferred() || is_whole(operand);
    };
    std::size_t nodes = 0;
    for (VertexId id = 0; id < graph.size(); ++id) {
        const Node* node = graph[id].node;
        if (node == nullptr) {
            continue;
        }
        const bool is_elementwise =
            node->form == Node::Form::operation || node->form == Node::Form::cast;
        if (!is_elementwise || node->may_upload ||
            !std::ranges::all_of(node->operands, is_in_step) ||
            node->shape != graph[graph.size() - 1].node->shape) {
            return 0;
        }
        ++nodes;
    }
    return nodes;
}

std::vector<Array> Batch::take() {
    std::vector<Array> arrays;
    arrays.reserve(entries_.size() + 1);
    for (Entry& entry : entries_) {
        if (entry.array.is_deferred()) {
            arrays.push_back(std::move(entry.array));
        }
    }
    entries_.clear();
    return arrays;
}

void Batch::flush(std::string_view reason, const Array* extra) {
    if (empty() && (extra == nullptr || !extra->is_deferred())) {
        return;
    }
    std::vector<Array> arrays = take();
    if (extra != nullptr) {
        arrays.push_back(*extra);
    }
    const Reason why(reason);
    evaluate(arrays);
}

void Batch::hand_over(std::string_view reason, const Array* extra) {
    if (empty() && (extra == nullptr || !extra->is_deferred())) {
        return;
    }
    std::vector<Array> arrays = take();
    if (extra != nullptr) {
        arrays.push_back(*extra);
    }
    std::vector<Array> roots;
    // Left deferred, a number that is an element would keep all of its array.
    std::vector<Array> elements;
    for (Array& array : arrays) {
        const std::optional<std::vector<Array>> sources = sources_of_number(array);
        if (!sources) {
            roots.push_back(std::move(array));
            continue;
        }
        roots.insert(roots.end(), sources->begin(), sources->end());
        const auto is_element = [](const Array& source) { return source.storage().count() > 1; };
        if (std::any_of(sources->begin(), sources->end(), is_element)) {
            elements.push_back(std::move(array));
        }
    }
    const Reason why(reason);
    evaluate(roots);
    for (const Array& element : elements) {
        evaluate_for_host(element);
    }
}

void Batch::flush_readers_of(const Array& array) {
    const auto is_it = [&](const Entry& entry) {
        return &entry.array.storage() == &array.storage();
    };
    if (std::ranges::any_of(entries_, is_it) || is_read_by(arrays(), array)) {
        flush("a later statement overwrites what it reads or gives");
    }
}

bool Batch::is_tight(std::size_t bytes) const {
    const Device* device = find_current_device();
    if (device == nullptr) {
        return false;
    }
    std::size_t needed = static_cast<std::size_t>(stats().bytes_live) + bytes;
    for (const Entry& entry : entries_) {
        needed += entry.array.is_deferred() ? entry.bytes : 0;
    }
    return bytes > device->info().max_allocation ||
           needed > usable_memory(device->info().memory) / 4 * 3;
}

void free_operands_of(const Array& result) {
    const Device* device = result.is_deferred() ? find_current_device() : nullptr;
    if (device == nullptr ||
        static_cast<std::size_t>(stats().bytes_live) < usable_memory(device->info().memory) / 4) {
        return;
    }
    const Graph graph(std::span(&result, 1));
    for (VertexId id = 0; id < graph.size() && graph[id].node == nullptr; ++id) {
        if (graph[id].is_expendable() && graph[id].storage->bytes() > result.storage().bytes()) {
            const Reason reason("memory is short");
            evaluate(result);
            return;
        }
    }
}

}  // namespace pinion
