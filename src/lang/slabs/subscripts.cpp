// What selections and stores make of a slab.

#include <algorithm>

#include "array/shape/views.hpp"
#include "lang/slabs/rules.hpp"

namespace pinion::slabs {
namespace {

bool takes_all(const Slice& slice) {
    const bool from_first =
        !slice.start || (slice.start->position == 0 && !slice.start->is_from_back);
    const bool to_last = !slice.stop || (slice.stop->position == -1 && slice.stop->is_from_back);
    return from_first && to_last && slice.step == 1;
}

/// Applies the indices one by one, to find where the cut lies in the selection.
class CutFinder {
public:
    CutFinder(Tracker& tracker, const Array& array, std::optional<Cut> base,
              std::span<const Index> indices)
        : tracker_(tracker), array_(array), base_(std::move(base)) {
        for (const Index& index : indices) {
            std::visit([&](const auto& entry) { take(entry); }, index);
        }
        while (axis_ < array.rank()) {
            take(Slice{});
        }
    }

    const std::optional<Cut>& cut() const { return cut_; }
    std::size_t rank() const { return rank_; }

    /// Whether a mask that comes from the slab selects along the cut axis.
    bool is_masked() const { return is_masked_; }

    /// The cut of a selection that is read.
    const std::optional<Cut>& cut_to_read() const {
        if (is_masked_) {
            tracker_.refuse("selecting by a mask changes the number of rows");
        }
        return cut_;
    }

private:
    bool covers_cut(std::size_t axes) const {
        return base_ && base_->axis >= axis_ && base_->axis < axis_ + axes;
    }

    [[noreturn]] void refuse() const { tracker_.refuse("indexing picks among the rows"); }

    void take(std::int64_t /*position*/) {
        if (covers_cut(1)) {
            refuse();
        }
        ++axis_;
    }

    void take(const Slice& slice) {
        if (covers_cut(1)) {
            if (!takes_all(slice)) {
                refuse();
            }
            cut_ = Cut{rank_, base_->reach};
        }
        ++axis_;
        ++rank_;
    }

    void take(const Array& index) {
        if (index.is_scalar() && (axis_ >= array_.rank() || array_.extent(axis_) != 1)) {
            take(0);
            return;
        }
        const bool is_mask = index.type() == DType::boolean;
        const std::size_t axes = is_mask ? index.rank() : 1;
        const std::optional<Cut> own = tracker_.find(index);
        if (own && is_mask && base_ && base_->axis == axis_ + own->axis) {
            cut_ = Cut{rank_, base_->reach};
            cut_->reach.join(own->reach);
            is_masked_ = true;
        } else if (own && !is_mask && !base_ && !cut_) {
            // The slab's elements are looked up in a table.
            cut_ = Cut{rank_ + own->axis, own->reach};
        } else if (own || covers_cut(axes)) {
            refuse();
        }
        axis_ += axes;
        rank_ += is_mask ? 1 : index.rank();
    }

    Tracker& tracker_;
    const Array& array_;
    std::optional<Cut> base_;
    std::optional<Cut> cut_;
    std::size_t axis_ = 0;
    std::size_t rank_ = 0;
    bool is_masked_ = false;
};

std::optional<Cut> find_part(Tracker& tracker, std::string_view user, const Array& array) {
    std::optional<Cut> cut = tracker.find(array);
    if (cut && cut->kind != Cut::Kind::part) {
        scale::check_untracked(user, array);
    }
    return cut;
}

// As in `shape(slab)[1]`. Making an array of the list would read the slab's length too.
std::optional<Value> extent_in(const Value& list, std::span<const Index> indices) {
    const List items = list.parts();
    const auto* position =
        indices.size() == 1 ? std::get_if<std::int64_t>(indices.data()) : nullptr;
    const auto is_length = [](const Value& item) {
        const Array* array = item.find_array();
        return array != nullptr && array->is_scalar() && scale::is_tracked(*array);
    };
    const std::int64_t count = std::ssize(items);
    if (position == nullptr || *position < -count || *position >= count ||
        std::none_of(items.begin(), items.end(), is_length)) {
        return std::nullopt;
    }
    return items[static_cast<std::size_t>((*position + count) % count)];
}

}  // namespace

Array squeezed(Tracker& tracker, std::string_view operation, Array part, Cut cut) {
    for (std::size_t axis = part.rank(); axis-- > 0;) {
        if (part.extent(axis) == 1 && axis != cut.axis) {
            part = layer(part, axis, 0);
            cut.axis -= axis < cut.axis ? 1 : 0;
        }
    }
    return tracker.note(operation, part, cut);
}

Cut cut_of_selection(Tracker& tracker, const Array& array, const Cut& base,
                     std::span<const Index> indices) {
    return CutFinder(tracker, array, base, indices).cut_to_read().value();
}

Value follow_selection(Tracker& tracker, const Value& base, std::span<const Index> indices,
                       const Dialect& dialect) {
    if (std::optional<Value> extent = extent_in(base, indices)) {
        return *extent;
    }
    const Array array = base.array();
    const std::optional<Cut> cut =
        CutFinder(tracker, array, find_part(tracker, "indexing", array), indices).cut_to_read();
    const Array part = select(array, indices);
    if (!cut) {
        return part.is_scalar() ? plain(part) : selection(part, dialect);
    }
    return dialect.ignores_ones ? squeezed(tracker, "indexing", part, *cut)
                                : tracker.note("indexing", part, *cut);
}

std::optional<Cut> cut_after_store(Tracker& tracker, const Value& target,
                                   std::span<const Index> indices, const Value& value) {
    const Array array = target.array();
    const Array elements = value.array();
    std::optional<Cut> cut = find_part(tracker, assignment, array);
    const std::optional<Cut> stored = find_part(tracker, assignment, elements);
    const CutFinder place(tracker, array, cut, indices);
    if (!cut) {
        if (stored || place.cut()) {
            tracker.refuse("an assignment writes from the slab into an array that is not cut");
        }
        return std::nullopt;
    }
    if (stored && place.is_masked()) {
        tracker.refuse("an assignment pairs the slab's rows with the elements of a mask");
    }
    const std::array pieces{Piece{Shape::filled(place.rank(), 1), place.cut()},
                            Piece{elements.shape(), stored}};
    cut->reach = line_up(tracker, assignment, pieces).reach;
    return cut;
}

}  // namespace pinion::slabs
