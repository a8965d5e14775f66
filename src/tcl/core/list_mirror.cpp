#include "tcl/core/list_mirror.hpp"

#include <algorithm>
#include <cstring>

#include "array/core/placement.hpp"
#include "array/host/map.hpp"
#include "array/shape/views.hpp"
#include "base/error.hpp"
#include "tcl/core/array_text.hpp"
#include "tcl/core/array_value.hpp"
#include "tcl/core/conversions.hpp"
#include "tcl/core/list_reader.hpp"

namespace pinion::tcl {
namespace {

// About as many addresses are compared in the time that it takes to read one item.
constexpr std::size_t comparisons_per_read = 64;

// Such rows are better stacked on a device.
bool is_costly_row(Tcl_Obj* item) {
    const Array* array = find_array(item);
    return array != nullptr && (!array->storage().is_on_host() || is_large(*array));
}

// Whether a real may have been an integer past int64, whose type depends on the whole list.
bool is_in_unsigned_range(double value) {
    return value >= 0x1p63 && value <= 0x1p64;
}

bool may_be_unsigned(const Array& row) {
    if (row.type() != DType::float64) {
        return false;
    }
    const auto* const first = row.host_data<double>();
    return std::any_of(first, first + row.size(), is_in_unsigned_range);
}

bool has_shape_of_row(const Array& row, const Array& array) {
    if (array.rank() == 1 || row.is_scalar()) {
        return array.rank() == 1 && row.is_scalar();
    }
    return !row.has_channels() && std::equal(row.shape().begin(), row.shape().end(),
                                             array.shape().begin() + 1, array.shape().end());
}

void convert_into(std::byte* bytes, DType type, const Array& row) {
    const void* const source = row.host_bytes();
    cast_loop(row.type(), type)(bytes, &source, static_cast<std::size_t>(row.size()));
}

std::size_t bytes_per_row(const Array& array) {
    return array.bytes() / static_cast<std::size_t>(array.extent(0));
}

}  // namespace

Ref<ListMirror> ListMirror::of(Tcl_Obj* list, const Array& array) {
    const Words items = items_of(list);
    if (array.mark() != Mark::none || std::any_of(items.begin(), items.end(), is_costly_row)) {
        return {};
    }
    Ref<ListMirror> mirror = make_ref<ListMirror>();
    mirror->held_ = make_ref<HeldArray>(Array(array.type(), array.shape()));
    mirror->held_->is_list = true;
    return mirror->refresh(list, std::nullopt) ? mirror : Ref<ListMirror>();
}

bool ListMirror::refresh(Tcl_Obj* list, std::optional<std::size_t> replacements) {
    const Words items = items_of(list);
    const std::size_t known = std::min(items.size(), items_.size());
    // A list of one number is that number.
    if (items.size() < (held_->array.rank() == 1 ? 2 : 1)) {
        return false;
    }
    std::optional<Changes> changes =
        replacements && known == items_.size() ? find_few(items, *replacements) : std::nullopt;
    if (!changes) {
        compare(items, 0, known, changes.emplace());
    }
    if (changes->positions.empty() && items.size() == items_.size()) {
        vain_looks_ += 1 + changes->compared / comparisons_per_read;
        return true;
    }
    vain_looks_ = 0;
    resize(items.size(), !changes->positions.empty() || known < items_.size());
    for (const std::size_t position : changes->positions) {
        last_change_ = position;
        unspelt_.push_back(position);
        if (!take(position, items[position])) {
            return false;
        }
    }
    for (std::size_t position = known; position < items.size(); ++position) {
        if (!take(position, items[position])) {
            return false;
        }
    }
    if (unspelt_.size() > items.size() || first_unspelt_ > items.size()) {
        first_unspelt_ = 0;
        unspelt_.clear();
    }
    return type_setters_ > 0;
}

void ListMirror::compare(Words items, std::size_t start, std::size_t end, Changes& changes) const {
    static_assert(sizeof(Obj) == sizeof(void*));
    constexpr std::size_t most_at_once = 512;
    changes.compared += end - start;
    conversions().compared += static_cast<std::int64_t>(end - start);
    for (; start < end; start += most_at_once) {
        const std::size_t count = std::min(most_at_once, end - start);
        const void* const old = &items_[start];
        if (std::memcmp(old, &items[start], count * sizeof(Obj)) == 0) {
            continue;
        }
        for (std::size_t i = start; i < start + count; ++i) {
            if (items_[i].get() != items[i]) {
                changes.positions.push_back(i);
            }
        }
    }
}

// Looks ever farther from the last change, since a loop's next is seldom far off.
std::optional<ListMirror::Changes> ListMirror::find_few(Words items, std::size_t count) const {
    // All the items are new if Tcl has made the list again from its text, and the last has moved
    // if an extension has inserted one.
    const std::size_t last = items_.size() - 1;
    Changes changes;
    compare(items, last, last + 1, changes);
    std::size_t low = std::min(last_change_, last);
    std::size_t high = low;
    std::size_t checked = 0;
    std::size_t found = 0;
    for (std::size_t reach = 2; low > 0 || high < last; reach *= 2) {
        for (; checked < changes.positions.size(); ++checked) {
            found += differs_at(items, changes.positions[checked]) ? 1 : 0;
        }
        if (changes.positions.size() > count) {
            return std::nullopt;
        }
        if (found == count && changes.compared > count) {
            break;
        }
        const std::size_t lower = low - std::min(low, reach);
        const std::size_t higher = std::min(high + reach, last);
        compare(items, lower, low, changes);
        compare(items, high, higher, changes);
        low = lower;
        high = higher;
    }
    return changes;
}

// An `lset` that fails writes to no variable, but may leave a copy of an item, which it has used as
// a list. Such a copy must not pass for the change that is sought.
bool ListMirror::differs_at(Words items, std::size_t position) const {
    const Array& array = held_->array;
    Tcl_Obj* const item = items[position];
    const bool may_be_copy = item->bytes != nullptr || is_cached_list(item);
    const std::optional<Array> row = may_be_copy ? row_of(item) : std::nullopt;
    if (!row) {
        return true;
    }
    std::vector<std::byte> bytes(bytes_per_row(array));
    convert_into(bytes.data(), array.type(), *row);
    return !std::equal(bytes.begin(), bytes.end(), array.host_bytes() + position * bytes.size());
}

// Other arrays may be views of the old rows, so only the room after those is free to fill.
void ListMirror::resize(std::size_t length, bool overwrites) {
    for (std::size_t position = length; position < items_.size(); ++position) {
        note_type(position, false);
    }
    items_.resize(length);
    sets_type_.resize(length);

    Array& array = held_->array;
    Shape shape = array.shape();
    shape[0] = static_cast<std::int64_t>(length);
    const std::int64_t size = checked_size(shape);
    const bool needs_own = overwrites || array.storage().device() != nullptr;
    if (needs_own && !array.is_unique() && array.bytes() >= least_bytes_to_reclaim) {
        reclaim();
    }
    if (size > array.storage().count() || (needs_own && !array.is_unique())) {
        const Array roomy(array.type(), {std::max(size, array.size()) * 3 / 2});
        std::memset(roomy.writable_host_bytes(), 0, roomy.bytes());
        copy_to_memory(array, roomy.writable_host_bytes());
        array = roomy;
    }
    array = array.view(Layout::row_major(shape));
    array.storage().set_may_be_mask(true);
}

// Nothing if the item would change the array's type, or make reading the list fail.
std::optional<Array> ListMirror::row_of(Tcl_Obj* item) const {
    const DType type = held_->array.type();
    try {
        const Array row = read_item(item);
        const bool widens =
            is_widest(type) && is_widest(row.type()) && kind_of(row.type()) < kind_of(type);
        if ((row.type() == type || widens) && has_shape_of_row(row, held_->array)) {
            return dense_on_host(row);
        }
    } catch (const Error&) {
        // Reading the whole list will give the error.
    }
    return std::nullopt;
}

// The usual item, a number of the vector's own type, is spared the making of an array.
bool ListMirror::take_number(std::size_t position, Tcl_Obj* item) {
    const Array& array = held_->array;
    Scalar number(0);
    if (array.rank() != 1 || find_held(item) != nullptr || !read_cached_number(item, number) ||
        number.type() != array.type() || is_in_unsigned_range(number.as<double>())) {
        return false;
    }
    const std::size_t bytes = size_of(array.type());
    std::memcpy(array.writable_host_bytes() + position * bytes, number.data(), bytes);
    ++conversions().read;
    note_type(position, true);
    items_[position] = item;
    return true;
}

bool ListMirror::take(std::size_t position, Tcl_Obj* item) {
    if (take_number(position, item)) {
        return true;
    }
    const Array& array = held_->array;
    const std::optional<Array> row = is_costly_row(item) ? std::nullopt : row_of(item);
    if (!row) {
        return false;
    }
    convert_into(array.writable_host_bytes() + position * bytes_per_row(array), array.type(), *row);
    note_type(position, row->type() == array.type() && !may_be_unsigned(*row));
    items_[position] = item;
    return true;
}

void ListMirror::note_type(std::size_t position, bool sets_type) {
    type_setters_ -= sets_type_[position] ? 1 : 0;
    type_setters_ += sets_type ? 1 : 0;
    sets_type_[position] = sets_type;
}

void ListMirror::respell(Tcl_Obj* list, std::size_t position) {
    items_[position] = make_array_text(layer(held_->array, 0, static_cast<std::int64_t>(position)));
    replace_item(list, position, items_[position]);
    note_type(position, true);
}

void ListMirror::write_back(Tcl_Obj* list, const ListPatch& patch) {
    // One transfer, if the write went to a device.
    held_->array.host_bytes();
    for (const std::size_t position : std::exchange(unspelt_, {})) {
        if (position < first_unspelt_) {
            respell(list, position);
        }
    }
    for (; first_unspelt_ < items_.size(); ++first_unspelt_) {
        respell(list, first_unspelt_);
    }
    // An inner list is changed in place only if the mirror does not hold it.
    const std::vector<std::size_t> changed = patch.items();
    for (const std::size_t position : changed) {
        items_[position] = {};
    }
    patch.apply(list);
    for (const std::size_t position : changed) {
        items_[position] = items_of(list)[position];
    }
    vain_looks_ = 0;
}

}  // namespace pinion::tcl
