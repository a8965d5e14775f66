#include "lang/run/selection.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/graph/numbers.hpp"
#include "array/graph/sameness.hpp"
#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "array/reduce/moments.hpp"
#include "array/reduce/reduce.hpp"
#include "array/reduce/statistics.hpp"
#include "base/error.hpp"
#include "runtime/current_device.hpp"
#include "runtime/settings.hpp"

namespace pinion {
namespace {

// Work on a whole array may fail for an element that is not selected. So a failure is not reported:
// the caller does the work again on the selected elements alone.
template <class Work>
bool succeeds(const Work& work) {
    try {
        work();
        return true;
    } catch (const Error&) {
        return false;
    }
}

// The result and the number of elements come from one pass.
bool selects_some(const Selection& selection, const Array& result) {
    const Array count = count_nonzero(selection.mask(), all_axes(selection.mask().rank()));
    std::vector<Array> totals = sources_of_number(result).value_or(std::vector{result});
    totals.push_back(count);
    evaluate(totals);
    return count.item().as<std::int64_t>() > 0;
}

// A CPU takes far longer over `sin` or `exp` of every element than to pick out a few.
bool is_too_costly_for_all(const Array& result) {
    const Node* node = result.storage().node();
    return node != nullptr && node->operation != nullptr &&
           !rounds_alike(*node->operation, DType::float64) && current_device().is_cpu();
}

// These have a value even if nothing is selected, so they need not wait for a count.
std::optional<Array> total_of(std::string_view function, const Array& values, const Array& mask) {
    const Axes axes = all_axes(values.rank());
    if (function == "sum") {
        return reduce_where(Reduction::sum, values, mask, axes);
    }
    if (function == "count") {
        return count_nonzero(mask && values != 0, axes);
    }
    return function == "size" ? std::optional(count_nonzero(mask, axes)) : std::nullopt;
}

std::optional<Array> statistic_of(std::string_view function, const Array& values,
                                  const Array& mask) {
    const Axes axes = all_axes(values.rank());
    for (const auto& [name, reduction] :
         {std::pair("min", Reduction::minimum), std::pair("max", Reduction::maximum),
          std::pair("any", Reduction::any), std::pair("all", Reduction::all)}) {
        if (function == name) {
            return reduce_where(reduction, values, mask, axes);
        }
    }
    if (function == "mean") {
        return average({values, axes, mask});
    }
    if (function == "var") {
        return variance({values, axes, mask}, 1);
    }
    return function == "std" ? std::optional(standard_deviation({values, axes, mask}, 1))
                             : std::nullopt;
}

}  // namespace

std::optional<Value> select_lazily(const Array& array, std::span<const Index> indices) {
    const Array* mask = whole_mask(array, indices);
    if (mask == nullptr || array.size() < 2 || !is_enabled(Mechanism::masks) ||
        choose_device(array.size(), array.type(), {&array, mask}) == nullptr) {
        return std::nullopt;
    }
    return make_ref<Selection>(array, *mask);
}

std::optional<Value> map_selections(const List& operands,
                                    const std::function<Value(const List&)>& work) {
    const Array* mask = nullptr;
    List whole;
    for (const Value& operand : operands) {
        const auto* selection = operand.get_if<SelectionPtr>();
        whole.push_back(selection != nullptr ? Value((*selection)->values()) : operand);
        if (selection == nullptr) {
            bool is_scalar = operand.is_absent();
            succeeds([&] { is_scalar = is_scalar || operand.array().is_scalar(); });
            if (!is_scalar) {
                return std::nullopt;
            }
        } else if (mask == nullptr) {
            mask = &(*selection)->mask();
        } else if (!are_known_equal(*mask, (*selection)->mask())) {
            return std::nullopt;
        }
    }
    std::optional<Value> result;
    succeeds([&] {
        if (const Array all = work(whole).array(); !is_too_costly_for_all(all)) {
            result = make_ref<Selection>(all, *mask);
        }
    });
    return result;
}

std::optional<Value> reduce_selection(std::string_view function, const Selection& selection) {
    std::optional<Array> result;
    succeeds([&] {
        result = total_of(function, selection.values(), selection.mask());
        if (!result) {
            const std::optional<Array> statistic =
                statistic_of(function, selection.values(), selection.mask());
            result = statistic && selects_some(selection, *statistic) ? statistic : std::nullopt;
        }
    });
    return result ? std::optional(plain(*result)) : std::nullopt;
}

bool store_selection(Array& target, std::span<const Index> indices, const Operation* operation,
                     const Selection& selection) {
    const Array* mask = whole_mask(target, indices);
    // Whether a mask stays one depends on the integers that go into it.
    if (mask == nullptr || target.type() == DType::boolean ||
        !are_known_equal(*mask, selection.mask())) {
        return false;
    }
    return succeeds([&] {
        const Array& values = selection.values();
        assign_where(target, selection.mask(),
                     operation != nullptr ? apply(*operation, target, values) : values);
    });
}

}  // namespace pinion
