// The evaluator's assignments.

#include <algorithm>

#include "array/core/storage_watcher.hpp"
#include "array/indexing/assign.hpp"
#include "array/indexing/points.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/selection.hpp"
#include "lang/run/sparse_operators.hpp"
#include "lang/run/symbolic_counter.hpp"
#include "lang/slabs/follow.hpp"

namespace pinion {
namespace {

// The number that the value is, if it is a plain one.
std::optional<Scalar> plain_number(const Value& value) {
    if (const auto* number = value.get_if<Scalar>()) {
        return number->type() == DType::boolean ? std::nullopt : std::optional(*number);
    }
    return std::nullopt;
}

// Whether an array has as many rows as there are targets is chance, if a function made it.
void check_sharing(const Assignment& assignment, const Value& value, std::size_t items) {
    const std::size_t targets = assignment.targets.size();
    const auto* call = std::get_if<FunctionCall>(&assignment.value->form);
    const auto* array = value.get_if<Array>();
    if (call != nullptr && call->builtin != nullptr && array != nullptr && !array->is_scalar()) {
        throw Error({"VALUE", "LIST"}, "{} gives one result, but {} are assigned",
                    call->builtin->row().name, targets);
    }
    if (items != targets) {
        throw Error({"VALUE", "LIST"}, "the value has {} item{}, but {} are assigned", items,
                    items == 1 ? "" : "s", targets);
    }
}

// Whether the assignment gives a variable a part of an array that the script also writes into.
bool names_changing_part(const Assignment& assignment) {
    const auto* indexing = std::get_if<Indexing>(&assignment.value->form);
    const auto* whole =
        indexing != nullptr ? std::get_if<Variable>(&indexing->base->form) : nullptr;
    return whole != nullptr && whole->symbol->is_written_in_part && !whole->is_last &&
           assignment.operation == nullptr && assignment.targets.front().subscripts.empty();
}

// While a variable holds a view, each write into the array copies all of it. A small view is
// copied instead, so that a loop which fills a table takes linear time.
void copy_if_small_view(Value& value) {
    constexpr std::int64_t least_ratio = 16;
    const auto* view = value.get_if<Array>();
    if (view == nullptr || view->is_scalar() || slabs::Tracker::current() != nullptr ||
        view->size() > view->storage().count() / least_ratio) {
        return;
    }
    const Array own = copy(*view);
    own.storage().set_may_be_mask(view->storage().may_be_mask());
    value = own;
}

// Storing a number where a symbolic counter says is storing it under a mask.
Index index_for(SymbolicCounter& counter, const Value& subscript, const Value& target,
                const Value& value) {
    const Array* vector = target.find_array();
    const auto* number = value.get_if<Array>();
    const bool is_number =
        number != nullptr ? number->is_scalar() : plain_number(value).has_value();
    std::optional<Array> mask =
        vector != nullptr && is_number ? counter.mask_for(*vector, subscript) : std::nullopt;
    return mask ? Index(std::move(*mask)) : index_from(subscript);
}

// The array that a variable had before a write, to put back if computing the new one fails. Holding
// it would keep the write from working in place, so it is held only if the write changes its type.
// Otherwise the deferred write reads it, and so keeps it alive.
class Original final : StorageWatcher {
public:
    Original(const Array& array, const Value& value)
        : storage_(&array.storage()), layout_(array.layout()), mark_(array.mark()) {
        const Array* given = is_selection(value) ? nullptr : value.find_array();
        // A mask may stay one, whatever integers go into it.
        if (given != nullptr && array.type() != DType::boolean &&
            common_type(array, *given) != array.type()) {
            held_ = Ref<Storage>(storage_);
        }
    }

    // A kernel before the one that failed may have used the elements up. Then `written` stays as it
    // is, and is computed when it is next read.
    void restore(Array& written) const {
        if (storage_ != nullptr && (storage_->is_on_host() || storage_->device() != nullptr ||
                                    storage_->node() != nullptr)) {
            written = {Ref<Storage>(storage_), layout_, mark_};
        }
    }

private:
    void forget(const Storage* storage) noexcept override {
        storage_ = storage == storage_ ? nullptr : storage_;
    }

    Storage* storage_;
    Ref<Storage> held_;
    Layout layout_;
    Mark mark_;
};

}  // namespace

void write_part(Array& array, std::vector<Index> indices, const Operation* operation, Value value) {
    const auto* selection = value.get_if<SelectionPtr>();
    if (selection != nullptr && store_selection(array, indices, operation, **selection)) {
        return;
    }
    Array elements = std::exchange(value, {}).array();
    if (operation != nullptr) {
        update(array, std::move(indices), *operation, std::move(elements));
    } else {
        assign(array, std::move(indices), std::move(elements));
    }
}

void write_points(Array& array, const List& positions, const Operation* operation, Value value) {
    if (slabs::Tracker::current() != nullptr) {
        for (const Value& operand : {Value(array), value}) {
            scale::check_untracked("at", operand.array());
        }
    }
    change_points(array, from_value<std::vector<Array>>(positions),
                  [&](Array& merged, Index index) {
                      write_part(merged, {std::move(index)}, operation, std::move(value));
                  });
}

Flow Evaluator::execute(const Assignment& assignment, Context context) {
    const bool has_several = assignment.targets.size() > 1;
    Value value = has_several ? evaluate_items(*assignment.value) : evaluate(*assignment.value);
    if (assignment.needs_scalar && value.get_if<Scalar>() == nullptr &&
        value.array().shape() != Shape{1}) {
        throw Error({"VALUE", "SHAPE"}, "*= takes a scalar: use .*= for an elementwise product");
    }
    if (names_changing_part(assignment)) {
        copy_if_small_view(value);
    }
    if (has_several) {
        value = is_selection(value) ? value.array() : std::move(value);
        share_out(assignment, value);
    } else {
        value = store(assignment.targets.front(), assignment.operation, std::move(value), context);
    }
    if (context.gives_result) {
        result_ = std::move(value);
    }
    return Flow::next;
}

// The last statement of a script or a pass has no later one to share a kernel with. So it computes
// before it changes its variable, which then keeps its value if memory runs out. A closed vproc
// need not do so, since nothing can read its slots after a failure.
Value Evaluator::store(const Target& target, const Operation* operation, Value value,
                       Context context) {
    const Variable& variable = target.variable;
    const auto compute_first = [&](const Array* array) {
        if (context.flush != nullptr && !frame_.has_slots() && array != nullptr &&
            array->is_deferred()) {
            frame_.forget(*variable.symbol);
            (run_.batch.*context.flush)(at_block_end, array);
        }
    };
    if (target.subscripts.empty() && operation == nullptr) {
        compute_first(value.get_if<Array>());
        return frame_.write(variable, std::move(value));
    }

    if (!target.path.empty()) {
        return store_in_item(target, operation, std::move(value));
    }
    std::optional<List> given = entries(target.subscripts);
    const bool has_key = !target.is_points && is_key(target.subscripts, given);
    std::vector<Index> indices = given ? std::vector<Index>() : evaluate(target.subscripts);
    std::optional<Value> found = has_key ? std::nullopt : frame_.read_target(*variable.symbol);
    if (!found) {
        return store_item(*variable.symbol, {key_from(given)}, operation, std::move(value));
    }
    Value current = *std::exchange(found, std::nullopt);
    if (given && !target.is_points) {
        if (run_.symbolic_counter != nullptr && given->size() == 1) {
            indices.push_back(index_for(*run_.symbolic_counter, given->front(), current, value));
        } else {
            indices = indices_from(given, target.subscripts);
        }
        // An index may hold the target's own storage.
        given.reset();
    }
    slabs::Tracker* const tracker = slabs::Tracker::current();
    const std::optional<slabs::Cut> cut =
        tracker != nullptr ? slabs::cut_after_store(*tracker, current, indices, value)
                           : std::nullopt;
    const std::optional<Scalar> left = plain_number(current);
    const std::optional<Scalar> right = plain_number(value);
    if (target.subscripts.empty() && left && right) {
        return frame_.write(variable, apply(*operation, *left, *right));
    }
    if (target.subscripts.empty() && either_is_sparse(current, value)) {
        return frame_.write(variable, apply_sparse(*operation, current, value));
    }
    const auto change = [&](Array& array) {
        Original original(array, value);
        if (target.is_points) {
            write_points(array, *given, operation, std::move(value));
        } else {
            write_part(array, std::move(indices), operation, std::move(value));
        }
        if (cut) {
            tracker->note_change(slabs::assignment, array, *cut);
        }
        try {
            compute_first(&array);
        } catch (const Error&) {
            if (array.is_deferred()) {
                original.restore(array);
            }
            throw;
        }
    };
    // A number has no storage to change in place.
    if (const auto* array = current.get_if<Array>();
        left || (array != nullptr && array->is_number())) {
        Array number = current.array();
        change(number);
        return frame_.write(variable, number);
    }
    return frame_.update(variable, std::move(current), indices, change);
}

void Evaluator::share_out(const Assignment& assignment, const Value& value) {
    const std::vector<Target>& targets = assignment.targets;
    const Array* array = value.find_array();
    List items = array != nullptr ? List{} : value.items();
    const auto count = array != nullptr ? static_cast<std::size_t>(array->extent(0)) : items.size();
    if (!dialect_.shares_out_anything) {
        check_sharing(assignment, value, count);
    }
    while (items.size() < std::min(count, targets.size())) {
        items.push_back(item_at(*array, static_cast<std::int64_t>(items.size())));
    }
    items.resize(targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
        store(targets[i], nullptr, std::move(items[i]), {});
    }
}

}  // namespace pinion
