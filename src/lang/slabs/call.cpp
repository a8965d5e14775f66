#include "lang/slabs/call.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/system.hpp"

namespace pinion::slabs {

Call::Call(Tracker& tracker, std::string_view name, std::span<const Builtin::Parameter> parameters,
           const List& arguments, const Implementation& implementation)
    : tracker_(tracker),
      name_(name),
      parameters_(parameters),
      arguments_(arguments),
      implementation_(implementation) {
    for (Value& argument : arguments_) {
        open_lists(argument);
        collect(argument);
    }
}

// Gives whether the value comes from the slab, or holds what does.
bool Call::open_lists(Value& value) const {
    if (const Array* array = value.find_array()) {
        return tracker_.find(*array).has_value();
    }
    check_stack();
    List items = value.parts();
    bool found = false;
    for (Value& item : items) {
        found = open_lists(item) || found;
    }
    if (found) {
        value = std::move(items);
    }
    return found;
}

void Call::collect(Value& value) {
    if (const Array* array = value.find_array()) {
        if (const std::optional<Cut> cut = tracker_.find(*array)) {
            untaken_.push_back({&value, *cut});
        }
    } else if (auto* items = value.get_if<List>()) {
        for (Value& item : *items) {
            collect(item);
        }
    }
}

bool Call::has(std::string_view parameter) const {
    return std::any_of(parameters_.begin(), parameters_.end(),
                       [&](const Builtin::Parameter& one) { return one.name == parameter; });
}

const Value& Call::operator[](std::string_view parameter) const {
    static const Value absent;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        if (parameters_[i].name == parameter) {
            return arguments_[i];
        }
    }
    return absent;
}

std::optional<Cut> Call::take(const Value& value, Cut::Kind kind) {
    const auto found = std::find_if(untaken_.begin(), untaken_.end(), [&](const Found& one) {
        return one.value == &value && one.cut.kind == kind;
    });
    if (found == untaken_.end()) {
        return std::nullopt;
    }
    if (kind == Cut::Kind::rows) {
        *found->value = tracker_.rows();
    }
    const Cut cut = found->cut;
    untaken_.erase(found);
    return cut;
}

std::optional<Cut> Call::take_if_part(const Value& value) {
    return take(value, Cut::Kind::part);
}

Cut Call::take_part(const Value& value) {
    const std::optional<Cut> cut = take_if_part(value);
    if (!cut) {
        refuse_untaken();
    }
    return *cut;
}

void Call::replace(const Value& value, const Array& array) {
    const auto found = std::find_if(untaken_.begin(), untaken_.end(), [&](const Found& one) {
        return one.value == &value && !one.cut.is_length();
    });
    if (found == untaken_.end()) {
        refuse_untaken();
    }
    *found->value = array;
    untaken_.erase(found);
}

Call::Extents Call::take_extents(const Value& value) {
    Shape shape;
    std::optional<std::size_t> cut_axis;
    const std::function<void(const Value&)> add = [&](const Value& one) {
        if (const auto* items = one.get_if<List>()) {
            std::for_each(items->begin(), items->end(), add);
            return;
        }
        if (!cut_axis && take(one, Cut::Kind::rows)) {
            cut_axis = shape.size();
        } else if (const Array* array = one.find_array()) {
            scale::check_untracked(name_, *array);
        }
        for (const std::int64_t extent : one.whole_numbers()) {
            shape.push_back(extent);
        }
    };
    add(value);
    if (!cut_axis) {
        refuse("has no extent that is the slab's number of rows");
    }
    return {shape, *cut_axis};
}

void Call::check_all_taken() const {
    if (!untaken_.empty()) {
        refuse_untaken();
    }
}

Value Call::run() {
    check_all_taken();
    return implementation_(arguments_);
}

void Call::refuse(std::string_view predicate) const {
    tracker_.refuse(fmt::format("{} {}", name_, predicate));
}

void Call::refuse_untaken() const {
    if (!untaken_.empty() && untaken_.front().cut.kind == Cut::Kind::flat) {
        refuse("takes the slab after flat, which changes the number of rows");
    }
    const bool is_length = !untaken_.empty() && untaken_.front().cut.is_length();
    refuse(is_length ? "reads the slab's length" : "needs the whole array");
}

Cut line_up(Tracker& tracker, std::string_view operation, std::span<const Piece> pieces) {
    std::size_t rank = 0;
    for (const Piece& piece : pieces) {
        rank = std::max(rank, piece.shape.size());
    }
    std::optional<Cut> result;
    for (const Piece& piece : pieces) {
        if (!piece.cut) {
            continue;
        }
        const std::size_t axis = rank - piece.shape.size() + piece.cut->axis;
        if (!result) {
            result = Cut{axis};
        } else if (result->axis != axis) {
            tracker.refuse(fmt::format("{} pairs the slab's rows with its other axes", operation));
        }
        result->reach.join(piece.cut->reach);
    }
    if (!result) {
        tracker.refuse(fmt::format("{} reads the slab's length", operation));
    }
    for (const Piece& piece : pieces) {
        const std::size_t added = rank - piece.shape.size();
        if (!piece.cut && result->axis >= added && piece.shape[result->axis - added] != 1) {
            tracker.refuse(
                fmt::format("{} pairs the slab with an array of shape {}, which is not cut",
                            operation, describe(piece.shape)));
        }
    }
    return *result;
}

}  // namespace pinion::slabs
