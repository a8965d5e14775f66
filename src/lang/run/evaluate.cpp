// The evaluator's expressions.

#include <algorithm>

#include "base/error.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/selection.hpp"
#include "lang/run/sparse_operators.hpp"
#include "lang/run/symbolic_counter.hpp"
#include "lang/slabs/follow.hpp"

namespace pinion {
namespace {

// For `f(x)[k]`, one of a function's several results, which need not have one shape or type.
const Value* chosen_result(const Value& results, const std::optional<List>& entries) {
    const auto* list = results.get_if<List>();
    const auto* index = list != nullptr && entries && entries->size() == 1
                            ? entries->front().get_if<Scalar>()
                            : nullptr;
    if (index == nullptr || index->type() != DType::int64) {
        return nullptr;
    }
    const auto given = index->as<std::int64_t>();
    const auto place = static_cast<std::size_t>(given < 0 ? given + std::ssize(*list) : given);
    const bool is_one = place < list->size() && (*list)[place].get_if<Scalar>() == nullptr;
    return is_one ? &(*list)[place] : nullptr;
}

// These are kept apart, so that they add nothing to the stack frames of ordinary work.
[[gnu::noinline]] Value follow(const Unary& unary, const Value& operand, const Dialect& dialect) {
    return slabs::follow_call(*slabs::Tracker::current(), unary.name, {}, {operand},
                              [&](const List& given) { return unary.apply(given[0], dialect); });
}

[[gnu::noinline]] Value follow(const Chain::Link& link, const Value& left, const Value& right,
                               const Dialect& dialect) {
    return slabs::follow_call(
        *slabs::Tracker::current(), link.symbol, {}, {left, right},
        [&](const List& given) { return link.apply(given[0], given[1], dialect); });
}

[[gnu::noinline]] Value on_selection(const Unary& unary, const Value& operand,
                                     const Dialect& dialect) {
    const auto work = [&](const List& given) { return unary.apply(given[0], dialect); };
    std::optional<Value> result =
        unary.name != "'" ? map_selections({operand}, work) : std::nullopt;
    return result ? std::move(*result) : work({operand});
}

[[gnu::noinline]] Value on_selection(const Chain::Link& link, const Value& left, const Value& right,
                                     const Dialect& dialect) {
    const auto work = [&](const List& given) { return link.apply(given[0], given[1], dialect); };
    const bool is_algebra =
        link.symbol == "\\" || (link.symbol == "*" && is_selection(left) && is_selection(right));
    std::optional<Value> result = is_algebra ? std::nullopt : map_selections({left, right}, work);
    return result ? std::move(*result) : work({left, right});
}

template <class Operator, class... Operands>
Value operate(const Operator& which, const Dialect& dialect, const Operands&... operands) {
    if (slabs::Tracker::current() != nullptr) {
        return follow(which, operands..., dialect);
    }
    return (is_selection(operands) || ...) ? on_selection(which, operands..., dialect)
                                           : which.apply(operands..., dialect);
}

}  // namespace

Index index_from(const Value& value) {
    const Value numeric = value.numeric();
    const auto* array = numeric.get_if<Array>();
    const auto* number = numeric.get_if<Scalar>();
    if (number != nullptr && number->type() == DType::boolean) {
        return Array(*number);
    }
    if (array != nullptr && (!array->is_scalar() || array->type() == DType::boolean)) {
        return *array;
    }
    return numeric.integer();
}

Value Evaluator::evaluate(const Expression& expression) {
    return std::visit([this](const auto& form) { return evaluate(form); }, expression.form);
}

Value Evaluator::evaluate(const Value& constant) {
    return constant;
}

Value Evaluator::evaluate(const Variable& variable) {
    return frame_.read(variable);
}

Value Evaluator::evaluate(const Unary& unary) {
    return operate(unary, dialect_, evaluate(*unary.operand));
}

Value Evaluator::evaluate(const Chain& chain) {
    Value result = evaluate(*chain.first);
    for (std::size_t i = 0; i + 1 < chain.links.size(); ++i) {
        result = operate(chain.links[i], dialect_, result, evaluate(*chain.links[i].operand));
    }
    return operate(chain.links.back(), dialect_, result, evaluate(*chain.links.back().operand));
}

std::vector<Index> Evaluator::evaluate(const std::vector<Subscript>& subscripts) {
    const auto bound = [this](const ExpressionPtr& end, bool has_minus) -> std::optional<Bound> {
        if (!end) {
            return std::nullopt;
        }
        const std::int64_t position = evaluate(*end).integer();
        return dialect_.wraps_negative_ends ? Bound::by_sign(position) : Bound{position, has_minus};
    };
    std::vector<Index> indices;
    indices.reserve(subscripts.size());
    for (const Subscript& subscript : subscripts) {
        if (subscript.is_slice) {
            indices.emplace_back(Slice{bound(subscript.start, subscript.starts_from_back),
                                       bound(subscript.stop, subscript.stops_from_back),
                                       subscript.step ? evaluate(*subscript.step).integer() : 1,
                                       !dialect_.wraps_negative_ends});
        } else {
            indices.push_back(index_from(evaluate(*subscript.start)));
        }
    }
    return indices;
}

std::optional<List> Evaluator::entries(const std::vector<Subscript>& subscripts) {
    if (std::ranges::any_of(subscripts, &Subscript::is_slice)) {
        return std::nullopt;
    }
    List values;
    values.reserve(subscripts.size());
    for (const Subscript& subscript : subscripts) {
        values.push_back(evaluate(*subscript.start));
    }
    return values;
}

std::vector<Index> Evaluator::indices_from(const std::optional<List>& entries,
                                           const std::vector<Subscript>& subscripts) {
    if (!entries) {
        return evaluate(subscripts);
    }
    std::vector<Index> indices;
    indices.reserve(entries->size());
    for (const Value& entry : *entries) {
        indices.push_back(index_from(entry));
    }
    return indices;
}

Value Evaluator::evaluate(const Indexing& indexing) {
    Value part = indexed_part(indexing);
    if (const auto* element = part.get_if<Array>(); element != nullptr && element->is_scalar()) {
        free_operands_of(*element);
    }
    return part;
}

Value Evaluator::indexed_part(const Indexing& indexing) {
    const auto* variable = std::get_if<Variable>(&indexing.base->form);
    std::optional<Value> base =
        variable != nullptr ? frame_.read_unless_tcl_array(*variable) : evaluate(*indexing.base);
    const std::optional<List> given = entries(indexing.subscripts);
    if (!base) {
        return tcl_array_element(*variable->symbol, given);
    }
    if (is_key(indexing.subscripts, given)) {
        return run_.environment.item(export_items(run_, *base), key_from(given));
    }
    if (const SparseMatrix* matrix = base->find_sparse()) {
        return select_sparse(*matrix, indices_from(given, indexing.subscripts));
    }
    if (slabs::Tracker* tracker = slabs::Tracker::current()) {
        return slabs::follow_selection(*tracker, *base, indices_from(given, indexing.subscripts),
                                       dialect_);
    }
    if (const Value* result = variable == nullptr ? chosen_result(*base, given) : nullptr) {
        return *result;
    }
    const Array array = std::exchange(base, std::nullopt)->array();
    if (run_.symbolic_counter != nullptr && given && given->size() == 1) {
        if (std::optional<Array> element =
                run_.symbolic_counter->element_at(array, given->front())) {
            return plain(*element);
        }
    }
    const std::vector<Index> indices = indices_from(given, indexing.subscripts);
    if (std::optional<Value> lazy =
            dialect_.ignores_ones ? std::nullopt : select_lazily(array, indices)) {
        return std::move(*lazy);
    }
    const Array part = select(array, indices);
    return part.is_scalar() ? plain(part) : selection(part, dialect_);
}

}  // namespace pinion
