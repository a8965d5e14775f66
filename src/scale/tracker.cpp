#include "scale/tracker.hpp"

#include "array/operations/elementwise.hpp"
#include "base/error.hpp"

namespace pinion::scale {
namespace {

bool are_alike(const Cut& a, const Cut& b) {
    return a.axis == b.axis && a.reach.is_like(b.reach);
}

Error refusal_for(std::string_view cause) {
    return Error({"TILED", "WHOLE"},
                 "slabs would not give the whole array's result: {}; -perslab 1 asks for a result "
                 "for each slab",
                 cause);
}

}  // namespace

Tracker::Tracker(const Array& slab, Visit* visit) : rows_(slab.extent(0)), visit_(visit) {
    views_.emplace(&slab.storage(), View{slab.layout()});
}

Tracker::View* Tracker::view_of(const Array& array) {
    const auto [first, end] = views_.equal_range(&array.storage());
    for (auto entry = first; entry != end; ++entry) {
        if (entry->second.layout.same_as(array.layout())) {
            return &entry->second;
        }
    }
    return nullptr;
}

std::optional<Cut> Tracker::find(const Array& array) {
    if (const View* view = view_of(array)) {
        return view->cut;
    }
    if (Tracker* enclosing = first_from(outer())) {
        enclosing->object_to("the command of an inner tiled", array);
    }
    return std::nullopt;
}

Array Tracker::note(std::string_view operation, const Array& array, const Cut& cut) {
    const View* known = view_of(array);
    const bool is_taken = known != nullptr && !are_alike(known->cut, cut);
    Array result = is_taken ? copy(array).with_mark(array.mark()) : array;
    note_change(operation, result, cut);
    return result;
}

void Tracker::note_change(std::string_view operation, const Array& array, const Cut& cut) {
    if (cut.kind == Cut::Kind::part &&
        (cut.axis >= array.rank() || array.extent(cut.axis) != rows_)) {
        refuse(fmt::format("{} changes the number of rows", operation));
    }
    if (View* known = view_of(array)) {
        known->cut = cut;
    } else {
        views_.emplace(&array.storage(), View{array.layout(), cut});
    }
}

Array Tracker::note_number(std::int64_t number, Cut::Kind kind) {
    Array scalar(number);
    views_.emplace(&scalar.storage(), View{scalar.layout(), {.kind = kind}});
    return scalar;
}

void Tracker::remember(std::string_view cause) {
    if (refusal_.empty()) {
        refusal_ = cause;
    }
}

void Tracker::refuse(std::string_view cause) {
    remember(cause);
    throw refusal_for(refusal_);
}

bool Tracker::object_to(std::string_view user, const Array& array) {
    const std::optional<Cut> cut = is_trusting_ ? std::nullopt : find(array);
    if (cut) {
        remember(
            fmt::format("{} reads the slab's {}", user, cut->is_length() ? "length" : "numbers"));
    }
    return cut.has_value();
}

void Tracker::check() const {
    if (!refusal_.empty()) {
        throw refusal_for(refusal_);
    }
}

Reach Tracker::finish(const Array& result) {
    check();
    const std::optional<Cut> cut = find(result);
    if (cut && cut->kind == Cut::Kind::flat) {
        refuse("flat changes the number of rows");
    }
    if (!cut || cut->is_length()) {
        refuse("the command's result is not made from its slab");
    }
    if (cut->axis != 0) {
        refuse(fmt::format("the command's result has the slab's rows along axis {}", cut->axis));
    }
    return cut->reach;
}

}  // namespace pinion::scale
