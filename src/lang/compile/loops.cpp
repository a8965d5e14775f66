// The lowerer's loops.

#include <algorithm>

#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"
#include "lang/compile/lowerer.hpp"
#include "lang/run/evaluator.hpp"

namespace pinion::compile {

using routine::none;

namespace {

// The sum of two such integers does not overflow.
constexpr std::int64_t modest_limit = std::int64_t{1} << 61;

// For a `for` inside a parallel routine.
constexpr std::int64_t most_counted_passes = std::int64_t{1} << 32;

routine::Failure too_many_passes(std::string_view loop, std::int64_t limit) {
    return routine::failing_with(
        Error({"LIMIT", "PASSES"},
              "a {} inside parfor or each may take {} passes, and this one "
              "takes more",
              loop, limit));
}

// Calls `visit` for each of the conditions that `&&` joins.
void for_each_conjunct(const Expression& condition,
                       const std::function<void(const Chain&)>& visit) {
    const auto* chain = std::get_if<Chain>(&condition.form);
    if (chain != nullptr && chain->links[0].symbol == "&&") {
        for_each_operand(condition,
                         [&](const Expression& part) { for_each_conjunct(part, visit); });
    } else if (chain != nullptr) {
        visit(*chain);
    }
}

// Whether the statement adds a literal of 1 or more to the variable.
bool increments(const Statement& statement, const Symbol* symbol) {
    const auto* assignment = std::get_if<Assignment>(&statement.form);
    const std::optional<Contribution> sum =
        assignment != nullptr ? as_contribution(*assignment) : std::nullopt;
    if (!sum || sum->total != symbol || sum->operation != &op::add || sum->parts.size() != 1) {
        return false;
    }
    const auto* literal = std::get_if<Value>(&sum->parts[0].value->form);
    const Scalar* step = literal != nullptr ? literal->get_if<Scalar>() : nullptr;
    return step != nullptr && !sum->parts[0].is_subtracted && !is_complex(step->type()) &&
           step->as<double>() >= 1 && step->as<double>() <= 0x1p30;
}

}  // namespace

void Lowerer::lower(const Loop& loop) {
    if (!locals_.state().is_reachable) {
        return;
    }
    Join end = locals_.new_join();
    Join* const outer_loop = std::exchange(scope_->after_loop, &end);
    Join* const outer_pass = scope_->after_pass;
    builder_.note_loop(routine::Instruction::Form::loop, loop.range, end.label);
    lower_passes(loop, end, can_resume() && place_.path.empty());
    scope_->after_loop = outer_loop;
    scope_->after_pass = outer_pass;
    builder_.label(end.label);
    locals_.state() = end.state;
}

// The body is written again for as long as a pass leaves its inputs in forms that the pass before
// did not start with. So `s = 0` before a sum of reals costs a copy of the first pass, and no test.
void Lowerer::lower_passes(const Loop& loop, Join& end, bool is_outermost) {
    std::vector<Local> carried;
    std::vector<Local> private_to_pass;
    for (const std::unique_ptr<Symbol>& symbol : scope_->script.symbols) {
        if (const std::optional<Local> local = scope_->locals[symbol->slot];
            local && loop.survey[*symbol].changes() > 0) {
            const bool is_input = std::ranges::find(loop.inputs, symbol.get()) != loop.inputs.end();
            (is_input ? carried : private_to_pass).push_back(*local);
        }
    }
    const std::size_t line = place_.lines.back().number;
    Locals::State before_passes = locals_.state();
    for (bool is_first = true; locals_.state().is_reachable; is_first = false) {
        for (const Local local : private_to_pass) {
            locals_.binding(local) = {.is_partial = true};
        }
        for (const Local local : carried) {
            locals_.binding(local).known = none;
        }
        const Locals::State at_top = locals_.state();
        const routine::Label top = builder_.new_label();
        builder_.label(top);
        const std::size_t start = builder_.size();
        place_.lines.back().number = line;
        note_place();
        loop.test(end);
        Join next = locals_.new_join();
        scope_->after_pass = &next;
        lower(loop.body, false);
        locals_.arrive(next);
        place_.lines.back().number = line;
        end_pass(loop, static_cast<std::int64_t>(builder_.size() - start), is_outermost);

        before_passes.include(locals_.state());
        const auto is_as_at_top = [&](Local local) {
            return (locals_.binding(local).forms & ~at_top.bindings[local].forms) == 0;
        };
        if (locals_.state().is_reachable && std::ranges::all_of(carried, is_as_at_top)) {
            builder_.jump(top);
            break;
        }
        if (!is_first && locals_.state().is_reachable) {
            locals_.state().include(at_top);
        }
    }
    for (const Local local : private_to_pass) {
        if (end.state.is_reachable) {
            Locals::Binding& binding = end.state.bindings[local];
            binding = {binding.forms | before_passes.bindings[local].forms, true};
        }
    }
}

void Lowerer::end_pass(const Loop& loop, std::int64_t instructions, bool is_outermost) {
    if (!locals_.state().is_reachable) {
        return;
    }
    if (can_resume()) {
        place_.path.push_back({loop.body.size()});
    }
    note_place();
    if (can_resume()) {
        place_.path.pop_back();
    }
    if (builder_.is_serial()) {
        builder_.tick(fuel_, builder_.integer(instructions),
                      is_outermost ? builder_.integer(0) : fuel_floor_);
    } else if (!loop.is_bounded) {
        builder_.tick(fuel_, builder_.integer(1), builder_.integer(0),
                      too_many_passes("while", most_uncounted_passes));
    }
    loop.advance();
}

void Lowerer::require_modest(Register number) {
    const routine::Failure failure = routine::failing_with(
        Error({"LIMIT", "PASSES"}, "a compiled for counts up to 2^61, and down to its negative"));
    builder_.require(builder_.apply(op::less, number, builder_.integer(modest_limit)), failure);
    builder_.require(builder_.apply(op::greater, number, builder_.integer(-modest_limit)), failure);
}

void Lowerer::check_range(Register first, Register last, Register step) {
    builder_.require(builder_.apply(op::not_equal, step, builder_.integer(0)),
                     routine::failing_with(zero_loop_step()));
    require_modest(step);
    require_modest(last);
    if (!builder_.is_serial()) {
        require_modest(first);
        const Register span = builder_.subtract(last, first);
        const Register steps =
            step == builder_.integer(1) ? span : builder_.apply(op::divide, span, step);
        builder_.require(builder_.apply(op::less, steps, builder_.integer(most_counted_passes)),
                         too_many_passes("for", most_counted_passes));
    }
}

void Lowerer::lower(const ForRange& loop, bool /*gives_result*/) {
    const Local last = locals_.declare();
    const Local step = locals_.declare();
    const Subscript& range = loop.range;
    with_operands(
        [&](const VisitExpression& visit) { for_each_operand(range, visit); },
        [&] {
            const auto integer = [&](const ExpressionPtr& end) {
                return end ? integer_of(builder_, evaluate(*end)) : builder_.integer(1);
            };
            const std::array ends{integer(range.start), integer(range.stop), integer(range.step)};
            check_range(ends[0], ends[1], ends[2]);
            locals_.assign(last, term_of(builder_, ends[1]));
            locals_.assign(step, term_of(builder_, ends[2]));
            locals_.assign(own_local(*loop.counter.symbol), term_of(builder_, ends[0]));
        });
    if (locals_.state().is_reachable) {
        count(loop, locals_.read(local_of(*loop.counter.symbol)).value, locals_.read(last).value,
              locals_.read(step).value);
    }
}

void Lowerer::count(const ForRange& loop, Register first, Register last, Register step) {
    const Symbol& symbol = *loop.counter.symbol;
    const Local counter = local_of(symbol);
    Loop passes{loop.body, *loop.inputs, Survey(scope_->script).add(loop.body)};
    passes.is_bounded = passes.survey[symbol].changes() == 0;
    passes.survey.add_counter(symbol);
    passes.inputs.push_back(&symbol);
    passes.range = {first, last, step};
    if (can_resume() && place_.path.empty()) {
        attempt([&] { check_range(first, last, step); });
    } else if (can_resume()) {
        builder_.export_register(place_.path.back().last = last);
        builder_.export_register(place_.path.back().step = step);
    }
    passes.test = [&](Join& end) {
        const Register value = locals_.read(counter).value;
        const Register goes_up = builder_.apply(op::greater, step, builder_.integer(0));
        const auto has_more = [&](bool is_up) {
            return builder_.apply(is_up ? op::less_equal : op::greater_equal, value, last);
        };
        locals_.jump_unless(
            builder_.is_invariant(step)
                ? has_more(builder_.holds(goes_up))
                : builder_.apply(op::where, goes_up, has_more(true), has_more(false)),
            end);
    };
    passes.advance = [&] {
        for_each_form(std::array{counter}, [&] {
            const Register value = integer_of(builder_, locals_.read(counter));
            if (!passes.is_bounded) {
                require_modest(value);
            }
            locals_.assign(counter, term_of(builder_, builder_.add(value, step)));
        });
    };
    lower(passes);
}

void Lowerer::lower(const ForEach& loop, bool /*gives_result*/) {
    const Local items = locals_.declare();
    with_operands(
        [&](const VisitExpression& visit) { visit(*loop.items); },
        [&] {
            if (can_resume()) {
                throw routine::unsupported("has a loop over items, which is compiled alone");
            }
            Term value = as_array(evaluate(*loop.items));
            if (value.whole_items != 0) {
                throw mixed_items_error();
            }
            own_local(*loop.item.symbol);
            locals_.assign(items, std::move(value));
        });
    for_each_form(std::array{items}, [&] {
        const Register position = builder_.variable(DType::int64);
        builder_.move(position, builder_.integer(0));
        visit_items(loop, locals_.read(items), position);
    });
}

void Lowerer::visit_items(const ForEach& loop, const Term& items, Register position) {
    const Register one = builder_.integer(1);
    Loop passes{loop.body, *loop.inputs, Survey(scope_->script).add(loop.body)};
    passes.survey.add_counter(*loop.item.symbol);
    std::erase(passes.inputs, loop.item.symbol);
    passes.range = {position, items.shape[0], one};
    passes.is_bounded = true;
    passes.test = [&](Join& end) {
        locals_.jump_unless(builder_.apply(op::less, position, items.shape[0]), end);
        attempt([&] {
            locals_.assign(local_of(*loop.item.symbol),
                           select(builder_, items, {term_of(builder_, position)}));
        });
    };
    passes.advance = [&] { builder_.move(position, builder_.add(position, one)); };
    lower(passes);
}

void Lowerer::lower(const While& loop, bool /*gives_result*/) {
    repeat(loop);
}

// The expression as an int64, if it is a number that is known, and is not large.
Register Lowerer::known_count(const Expression& expression) {
    const Symbol* const symbol = symbol_of(expression);
    const std::optional<Local> local =
        symbol != nullptr ? scope_->locals[symbol->slot] : std::nullopt;
    if (local ? locals_.binding(*local).known == none
              : symbol == nullptr && !std::holds_alternative<Value>(expression.form)) {
        return none;
    }
    const Term term = evaluate(expression);
    if (!term.is_number() || is_complex(term.type) || !builder_.is_invariant(term.value)) {
        return none;
    }
    const Register size = builder_.apply(op::abs, builder_.cast(term.value, DType::float64));
    const Register most = builder_.constant(Scalar(double{most_uncounted_passes}));
    return builder_.holds(builder_.apply(op::less_equal, size, most))
               ? builder_.cast(term.value, DType::int64)
               : none;
}

// A loop such as `n = 0; while n < limit && ... { ...; n += 1 }` needs no count of its passes.
void Lowerer::find_bound(const While& loop, Loop& passes) {
    const Survey& survey = passes.survey;
    for_each_conjunct(*loop.condition, [&](const Chain& test) {
        const Symbol* const counter = symbol_of(*test.first);
        const Expression& limit = *test.links[0].operand;
        const auto is_increment = [&](const Statement& one) { return increments(one, counter); };
        if (!test.links[0].symbol.starts_with('<') || counter == nullptr ||
            survey[*counter].changes() != 1 || survey.has_continue() ||
            std::ranges::none_of(loop.body, is_increment) ||
            (symbol_of(limit) != nullptr && survey[*symbol_of(limit)].changes() > 0)) {
            return;
        }
        const std::array range{known_count(*test.first), known_count(limit), none};
        if (range[0] != none && range[1] != none) {
            passes.range = range;
            passes.is_bounded = true;
        }
    });
}

void Lowerer::repeat(const While& loop) {
    Loop passes{loop.body, *loop.inputs, Survey(scope_->script).add(*loop.condition)};
    for (const std::unique_ptr<Symbol>& symbol : scope_->script.symbols) {
        if (passes.survey[*symbol].reads > 0) {
            passes.inputs.push_back(symbol.get());
        }
    }
    passes.survey.add(loop.body);
    if (!builder_.is_serial() && locals_.state().is_reachable) {
        attempt([&] { find_bound(loop, passes); });
    }
    passes.test = [&](Join& end) { jump_unless(*loop.condition, end); };
    passes.advance = [] {};
    lower(passes);
}

}  // namespace pinion::compile
