// The evaluator's statements, but for assignments.

#include <algorithm>

#include "base/error.hpp"
#include "base/system.hpp"
#include "lang/compile/parfor.hpp"
#include "lang/compile/serial_loop.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/replay.hpp"
#include "lang/run/selection.hpp"
#include "lang/run/unroller.hpp"

namespace pinion {
namespace {

// A vproc that Tcl has called has its arguments in Tcl's variables.
void take_arguments(const Script& script, Environment& environment, Frame& frame) {
    for (const std::unique_ptr<Symbol>& symbol : script.symbols) {
        if (std::optional<Value> argument = environment.find(symbol->name)) {
            frame.write({symbol.get()}, std::move(*argument));
        }
    }
}

}  // namespace

// A check costs a tenth of the quickest pass, so quick passes share one and slow ones do not.
void Run::check_interrupt() {
    constexpr std::size_t most_ticks = 64;
    constexpr std::chrono::milliseconds longest_wait{1};
    if (environment.check_interrupt()) {
        ++effects;
        is_linker_stale = true;
    }
    const auto now = std::chrono::steady_clock::now();
    const bool is_quick = now - std::exchange(last_check_, now) < longest_wait;
    ticks_per_check_ = is_quick ? std::min(2 * ticks_per_check_, most_ticks) : 1;
    ticks_ = 0;
}

Error zero_loop_step() {
    return Error({"VALUE", "RANGE"}, "the step of a loop must not be 0");
}

void add_to_batch(Batch& batch, const Value& value) {
    if (const auto* items = value.get_if<List>()) {
        for (const Value& item : *items) {
            add_to_batch(batch, item);
        }
    } else if (const Array* array = value.find_array(); array != nullptr && array->is_deferred()) {
        batch.put(&value, array);
    }
}

Value run_script(const Script& script, Environment& environment, std::size_t& line) {
    check_stack();
    Run run(environment);
    try {
        const Linked* linked = script.scope == Scope::procedure ? run.linker.link(script) : nullptr;
        run.is_closed = linked != nullptr;
        Value result;
        {
            Evaluator evaluator(run, script, linked, line);
            if (linked != nullptr) {
                take_arguments(script, environment, evaluator.frame());
            }
            result = evaluator.run(true);
        }
        if (is_selection(result)) {
            result = result.array();
        }
        add_to_batch(run.batch, result);
        run.batch.hand_over(at_block_end);
        return result;
    } catch (...) {
        try {
            run.batch.hand_over("the script fails");
        } catch (const Error&) {
            // The first error is the one to report. What is left is computed when it is used.
        }
        throw;
    }
}

Evaluator::Evaluator(Run& run, const Script& script, const Linked* linked, std::size_t& line)
    : run_(run),
      script_(script),
      dialect_(*script.dialect),
      linked_(linked),
      caller_(run, dialect_,
              linked != nullptr && linked->procedure ? linked->procedure->space : nullptr),
      frame_(script, linked != nullptr ? Frame::Place::slots : Frame::Place::environment,
             run.environment, run.batch),
      line_(line) {}

Value Evaluator::run(bool is_outermost) {
    try {
        execute(script_.body, {true, is_outermost ? &Batch::hand_over : nullptr});
    } catch (const Error& error) {
        throw with_hint(error, script_.source, line_);
    }
    return std::move(result_);
}

Flow Evaluator::execute(std::span<const Statement> body, Context context) {
    Flow flow = Flow::next;
    for (std::size_t i = 0; i < body.size() && flow == Flow::next; ++i) {
        const Context own = i + 1 == body.size() ? context : Context{};
        line_ = body[i].line;
        flow = std::visit([&](const auto& form) { return execute(form, own); }, body[i].form);
    }
    return flow;
}

Flow Evaluator::resume(const Statements& body, std::span<const Position> from, Context context) {
    const Position& here = from.front();
    const std::span rest = std::span(body).subspan(here.statement);
    if (from.size() == 1) {
        return execute(rest, context);
    }
    const Path inside(from.begin() + 1, from.end());
    line_ = rest[0].line;
    Flow flow = Flow::next;
    if (const auto* conditional = std::get_if<If>(&rest[0].form)) {
        flow = resume(conditional->branches[here.branch].body, inside, {});
    } else if (const auto* loop = std::get_if<ForRange>(&rest[0].form)) {
        flow = count(*loop, {{0, here.step}, here.last}, inside);
    } else {
        flow = repeat(std::get<While>(rest[0].form), inside);
    }
    return flow == Flow::next ? execute(rest.subspan(1), context) : flow;
}

Flow Evaluator::execute(const ExpressionPtr& expression, Context context) {
    Value value = evaluate_items(*expression);
    if (context.gives_result) {
        result_ = std::move(value);
    }
    return Flow::next;
}

Flow Evaluator::execute(const Jump& jump, Context /*context*/) {
    if (jump.value) {
        result_ = evaluate_items(*jump.value);
    }
    return jump.flow;
}

// Each pass starts with nothing deferred, so that all the passes have one plan.
void Evaluator::enter_loop(const Array* items) {
    frame_.settle();
    run_.batch.flush("a loop follows", items);
}

std::optional<Flow> Evaluator::pass(const Statements& body, const Path& from, bool flushes) {
    run_.tick();
    Flow flow = Flow::next;
    try {
        const Context context{false, flushes ? &Batch::flush : nullptr};
        flow = from.empty() ? execute(body, context) : resume(body, from, context);
    } catch (const LoopExit& exit) {
        flow = exit.breaks ? Flow::break_loop : Flow::continue_loop;
    }
    if (flow == Flow::break_loop || flow == Flow::leave) {
        return flow == Flow::leave ? Flow::leave : Flow::next;
    }
    frame_.settle();
    if (flushes) {
        run_.batch.flush(at_block_end);
    }
    return std::nullopt;
}

Counter Evaluator::counter_for(const Subscript& range) {
    const std::int64_t first = evaluate(*range.start).integer();
    const std::int64_t last = evaluate(*range.stop).integer();
    const std::int64_t step = range.step ? evaluate(*range.step).integer() : 1;
    if (step == 0) {
        throw zero_loop_step();
    }
    return {{first, step}, last};
}

Flow Evaluator::execute(const ForRange& loop, Context /*context*/) {
    const Counter counter = counter_for(loop.range);
    enter_loop();
    return count(loop, counter, {});
}

Flow Evaluator::count(const ForRange& loop, Counter counter, Path from) {
    compile::SerialLoop compiled(&loop, loop.memory, {script_, frame_, caller_, line_});
    Replay replay(loop, script_, run_, frame_);
    Unroller unroller(loop, run_, frame_);
    for (;; from.clear()) {
        const bool is_new_pass = from.empty();
        const bool is_walked = is_new_pass && !compiled.is_in_charge();
        const bool holds_back = is_walked && unroller.holds_back(counter);
        const bool is_alone = is_new_pass && !holds_back && !unroller.is_active();
        if (is_walked && is_alone) {
            replay.before_pass(counter);
        }
        if (is_new_pass && !replay.has_set_counter()) {
            frame_.write({loop.counter.symbol}, counter.value);
        }
        if (is_new_pass && counter.has_ended()) {
            return Flow::next;
        }
        if (is_alone && !replay.is_recording() && compiled.runs_to_end(&counter, from)) {
            return Flow::next;
        }
        if (const std::optional<Flow> end = pass(loop.body, from, !holds_back)) {
            return *end;
        }
        unroller.after_pass();
        replay.after_pass(counter);
        // The body may have changed the counter.
        const std::int64_t current = frame_.read({loop.counter.symbol}).integer();
        if (__builtin_add_overflow(current, counter.step, &counter.value)) {
            return Flow::next;
        }
    }
}

Flow Evaluator::execute(const ForEach& loop, Context /*context*/) {
    Value value = evaluate(*loop.items);
    if (is_selection(value)) {
        value = value.array();
    }
    enter_loop(value.get_if<Array>());
    // An array's items are made one at a time, and a list's all at once.
    const Array* found = value.find_array();
    const std::optional<Array> array = found != nullptr ? std::optional(*found) : std::nullopt;
    const List items = array ? List{} : value.items();
    const std::int64_t count = array ? array->extent(0) : static_cast<std::int64_t>(items.size());
    compile::SerialLoop compiled(&loop, loop.memory, {script_, frame_, caller_, line_}, &value);
    for (Counter place{{0, 1}, count - 1}; !place.has_ended(); ++place.value) {
        Path from;
        if (compiled.runs_to_end(&place, from)) {
            break;
        }
        if (from.empty()) {
            frame_.write(loop.item, array ? item_at(*array, place.value)
                                          : items[static_cast<std::size_t>(place.value)]);
        }
        if (const std::optional<Flow> end = pass(loop.body, from)) {
            return *end;
        }
    }
    return Flow::next;
}

Flow Evaluator::execute(const ParFor& loop, Context /*context*/) {
    std::vector<Counter> counters;
    for (const ParFor::Count& count : loop.counts) {
        counters.push_back(counter_for(count.range));
    }
    enter_loop();
    compile::run_parfor(loop, counters, {script_, frame_, caller_, line_});
    return Flow::next;
}

bool Evaluator::holds(const Expression& condition) {
    const Value value = evaluate(condition);
    const Reason reason("a condition reads its result");
    try {
        return value.real() != 0;
    } catch (const Error& error) {
        throw error.within("bad condition");
    }
}

Flow Evaluator::execute(const While& loop, Context /*context*/) {
    enter_loop();
    return repeat(loop, {});
}

Flow Evaluator::repeat(const While& loop, Path from) {
    compile::SerialLoop compiled(&loop, loop.memory, {script_, frame_, caller_, line_});
    for (const std::size_t line = line_;; line_ = line, from.clear()) {
        if (from.empty() && compiled.runs_to_end(nullptr, from)) {
            return Flow::next;
        }
        if (from.empty() && !holds(*loop.condition)) {
            return Flow::next;
        }
        if (const std::optional<Flow> end = pass(loop.body, from)) {
            return *end;
        }
    }
}

Flow Evaluator::execute(const If& conditional, Context context) {
    for (const If::Branch& branch : conditional.branches) {
        if (!branch.condition || holds(*branch.condition)) {
            return execute(branch.body, context);
        }
    }
    return Flow::next;
}

}  // namespace pinion
