// The evaluator's statements.

#include <algorithm>

#include "array/indexing/assign.hpp"
#include "array/operations/elementwise.hpp"
#include "base/error.hpp"
#include "base/system.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/slabs/follow.hpp"

namespace pinion {
namespace {

constexpr std::string_view at_control_flow = "control flow follows";
constexpr std::string_view at_block_end = "the block ends";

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
    if (call != nullptr && call->builtin != nullptr && value.get_if<Array>() != nullptr) {
        throw Error({"VALUE", "LIST"}, "{} gives one result, but {} are assigned",
                    call->builtin->row().name, targets);
    }
    if (items != targets) {
        throw Error({"VALUE", "LIST"}, "the value has {} item{}, but {} are assigned", items,
                    items == 1 ? "" : "s", targets);
    }
}

}  // namespace

Value Evaluator::run(const Script& script) {
    check_stack();
    try {
        execute(script.body, true);
    } catch (...) {
        try {
            batch_.flush("the script fails");
        } catch (const Error&) {
            // The first error is the one to report. What is left is computed when it is used.
        }
        throw;
    }
    return std::move(result_);
}

Flow Evaluator::execute(const Statements& body, bool gives_result) {
    Flow flow = Flow::next;
    for (std::size_t i = 0; i < body.size() && flow == Flow::next; ++i) {
        const bool is_last = i + 1 == body.size();
        const Context context{gives_result && is_last, is_last};
        line_ = body[i].line;
        flow = std::visit([&](const auto& form) { return execute(form, context); }, body[i].form);
    }
    batch_.flush(at_block_end, result_.get_if<Array>());
    return flow;
}

Flow Evaluator::execute(const ExpressionPtr& expression, Context context) {
    Value value = evaluate(*expression);
    if (context.gives_result) {
        result_ = std::move(value);
    }
    return Flow::next;
}

Flow Evaluator::execute(const Jump& jump, Context /*context*/) {
    if (jump.value) {
        result_ = evaluate(*jump.value);
    }
    return jump.flow;
}

Foreign Evaluator::set(const Variable& variable, const Value& value) {
    if (const auto* array = value.get_if<Array>();
        (array != nullptr && array->is_deferred()) || !batch_.empty()) {
        batch_.put(variable.symbol, array);
    }
    return environment_.set(variable.symbol->name, value);
}

Foreign Evaluator::store(const Target& target, const Operation* operation, Value&& value,
                         bool is_last) {
    if (target.subscripts.empty() && operation == nullptr) {
        return set(target.variable, value);
    }
    std::vector<Index> indices = evaluate(target.subscripts);
    const Foreign& name = target.variable.symbol->name;
    Value current = environment_.get(name);
    slabs::Tracker* const tracker = slabs::Tracker::current();
    const std::optional<slabs::Cut> cut =
        tracker != nullptr ? slabs::cut_after_store(*tracker, current, indices, value)
                           : std::nullopt;
    if (indices.empty()) {
        const std::optional<Scalar> left = plain_number(current);
        const std::optional<Scalar> right = plain_number(value);
        if (left && right) {
            return set(target.variable, apply(*operation, *left, *right));
        }
        const Array* array = current.find_array();
        const bool may_merge = !is_last || !batch_.empty();
        if (may_merge && array != nullptr && can_defer_update(*array, *operation)) {
            const Array result = updated(*array, *operation, std::exchange(value, {}).array());
            current = {};
            return set(target.variable,
                       cut ? tracker->note(slabs::assignment, result, *cut) : result);
        }
    }
    std::vector<Array> waiting;
    if (const Array* array = current.find_array()) {
        waiting = batch_.before_write(*array);
    }
    Array elements = std::exchange(value, {}).array();
    const Reason reason("it writes into an existing array");
    return environment_.update(name, std::move(current), indices, [&](Array& array) {
        if (operation != nullptr) {
            update(array, std::move(indices), *operation, std::move(elements), waiting);
        } else {
            assign(array, std::move(indices), std::move(elements), waiting);
        }
        if (cut) {
            tracker->note_change(slabs::assignment, array, *cut);
        }
        if (!waiting.empty()) {
            batch_.flush(overwrites_its_operand);
        }
    });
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
        store(targets[i], nullptr, std::move(items[i]), false);
    }
}

Flow Evaluator::execute(const Assignment& assignment, Context context) {
    Value value = evaluate(*assignment.value);
    if (assignment.needs_scalar && value.get_if<Scalar>() == nullptr &&
        value.array().shape() != Shape{1}) {
        throw Error({"VALUE", "SHAPE"}, "*= takes a scalar: use .*= for an elementwise product");
    }
    if (assignment.targets.size() > 1) {
        share_out(assignment, value);
        result_ = context.gives_result ? std::move(value) : Value();
        return Flow::next;
    }
    const Target& target = assignment.targets.front();
    const auto* array = value.get_if<Array>();
    // With nothing to merge with, compute first, so that a failure leaves the variable alone.
    if (context.is_last && array != nullptr && array->is_deferred() &&
        assignment.operation == nullptr && target.subscripts.empty()) {
        batch_.drop(target.variable.symbol);
        batch_.flush(at_block_end, array);
    }
    Foreign stored = store(target, assignment.operation, std::move(value), context.is_last);
    if (context.gives_result) {
        result_ = std::move(stored);
    }
    return Flow::next;
}

// A check costs a tenth of the quickest pass, so quick passes share one and slow ones do not.
void Evaluator::check_interrupt() {
    constexpr std::size_t most_passes = 64;
    constexpr std::chrono::milliseconds longest_wait{1};
    environment_.check_interrupt();
    const auto now = std::chrono::steady_clock::now();
    const bool is_quick = now - std::exchange(last_check_, now) < longest_wait;
    passes_per_check_ = is_quick ? std::min(2 * passes_per_check_, most_passes) : 1;
    passes_ = 0;
}

std::optional<Flow> Evaluator::pass(const Statements& body) {
    if (++passes_ == passes_per_check_) {
        check_interrupt();
    }
    Flow flow = Flow::next;
    try {
        flow = execute(body, false);
    } catch (const LoopExit& exit) {
        flow = exit.breaks ? Flow::break_loop : Flow::continue_loop;
    }
    if (flow == Flow::next || flow == Flow::continue_loop) {
        return std::nullopt;
    }
    return flow == Flow::leave ? Flow::leave : Flow::next;
}

Flow Evaluator::execute(const ForRange& loop, Context /*context*/) {
    std::int64_t counter = evaluate(*loop.range.start).integer();
    const std::int64_t last = evaluate(*loop.range.stop).integer();
    const std::int64_t step = loop.range.step ? evaluate(*loop.range.step).integer() : 1;
    if (step == 0) {
        throw Error({"VALUE", "RANGE"}, "the step of a loop must not be 0");
    }
    batch_.flush(at_control_flow);
    while (true) {
        set(loop.counter, counter);
        if (step > 0 ? counter > last : counter < last) {
            return Flow::next;
        }
        if (const std::optional<Flow> end = pass(loop.body)) {
            return *end;
        }
        // The body may have changed the counter.
        const std::int64_t current = environment_.get(loop.counter.symbol->name).integer();
        if (__builtin_add_overflow(current, step, &counter)) {
            return Flow::next;
        }
    }
}

Flow Evaluator::execute(const ForEach& loop, Context /*context*/) {
    const Value value = evaluate(*loop.items);
    batch_.flush(at_control_flow, value.get_if<Array>());
    // An array's items are made one at a time, and a list's all at once.
    const Array* found = value.find_array();
    const std::optional<Array> array = found != nullptr ? std::optional(*found) : std::nullopt;
    const List items = array ? List{} : value.items();
    const std::int64_t count = array ? array->extent(0) : static_cast<std::int64_t>(items.size());
    for (std::int64_t i = 0; i < count; ++i) {
        set(loop.item, array ? item_at(*array, i) : items[static_cast<std::size_t>(i)]);
        if (const std::optional<Flow> end = pass(loop.body)) {
            return *end;
        }
    }
    return Flow::next;
}

bool Evaluator::holds(const Expression& condition) {
    const Value value = evaluate(condition);
    batch_.flush(at_control_flow);
    try {
        return value.real() != 0;
    } catch (const Error& error) {
        throw error.within("bad condition");
    }
}

Flow Evaluator::execute(const While& loop, Context /*context*/) {
    const std::size_t line = line_;
    for (; holds(*loop.condition); line_ = line) {
        if (const std::optional<Flow> end = pass(loop.body)) {
            return *end;
        }
    }
    return Flow::next;
}

Flow Evaluator::execute(const If& conditional, Context context) {
    for (const If::Branch& branch : conditional.branches) {
        if (!branch.condition || holds(*branch.condition)) {
            return execute(branch.body, context.gives_result);
        }
    }
    return Flow::next;
}

}  // namespace pinion
