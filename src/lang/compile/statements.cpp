// The lowerer's statements, but for loops and assignments.

#include <algorithm>

#include "array/operations/table.hpp"
#include "array/routine/sweeps.hpp"
#include "base/scope_exit.hpp"
#include "base/system.hpp"
#include "lang/compile/lowerer.hpp"

namespace pinion::compile {
namespace {

// A driver takes seconds to build this many.
constexpr std::size_t most_instructions = 20'000;

}  // namespace

std::string Place::describe() const {
    const Line& line = lines.back();
    return fmt::format("line {}{}", line.number,
                       line.callee ? " of " + quote(Value(*line.callee).text()) : "");
}

void Place::raise(const Error& error, Environment& environment, std::size_t* line) const {
    const bool is_refusal = error.code().size() > 1 && error.code()[1] == "PARALLEL";
    std::exception_ptr failure = std::make_exception_ptr(
        is_refusal ? error.within(fmt::format("can't run {} in parallel", describe())) : error);
    for (std::size_t i = lines.size(); i-- > 0;) {
        try {
            std::rethrow_exception(failure);
        } catch (...) {
            if (lines[i].callee) {
                failure = environment.failure_in(*lines[i].callee, lines[i].number);
            } else {
                *line = lines[i].number;
            }
        }
    }
    std::rethrow_exception(failure);
}

void Randomness::bind(routine::Registers& registers) const {
    if (is_used) {
        const RandomStream& stream = thread_stream();
        registers[key] = Scalar(stream.key);
        registers[block] = Scalar(stream.next_block).cast(registers[block].type());
    }
}

Lowerer::Lowerer(routine::Mode mode, const Surroundings& surroundings, Adjustments adjustments)
    : builder_(mode),
      imports_(surroundings),
      surroundings_(surroundings),
      adjustments_(std::move(adjustments)) {
    // No analysis follows a uint64, so a routine does not depend on these.
    const Scalar unknown(DType::uint64);
    draw_key_ = randomness_.key = builder_.invariant(unknown);
    if (builder_.is_serial()) {
        draw_block_ = randomness_.block = builder_.input(DType::int64);
        randomness_.block_before = builder_.variable(DType::int64);
    } else {
        randomness_.block = builder_.invariant(unknown);
    }
}

void Lowerer::enter_script(const Script& script, std::size_t line, Survey survey,
                           std::span<const Symbol* const> own) {
    scope_ = &script_scope_.emplace(Scope{script, surroundings_.space, std::move(survey)});
    scope_->locals.resize(script.symbols.size());
    scope_->arguments.resize(script.symbols.size());
    for (const Symbol* symbol : own) {
        declare(*symbol);
    }
    place_.lines.push_back({std::nullopt, line});
    note_place();
}

bool Lowerer::load_local(const Symbol& symbol) {
    const Imports::Import& start = imports_.add(builder_, surroundings_, {&symbol}, Use::start);
    if (start.form) {
        attempt([&] { locals_.assign(local_of(symbol), settled(builder_, start.term)); });
    }
    return start.form && start.form->rank == 0;
}

void Lowerer::set_fuel(Register left, Register floor) {
    fuel_ = left;
    fuel_floor_ = floor;
    builder_.set_fuel(left);
}

void Lowerer::finish_serial() {
    note_place();
    if (randomness_.is_used) {
        builder_.export_register(randomness_.block_before);
    }
}

// Each pass has a stream of its own, whose key is a block of the thread's.
void Lowerer::start_pass(Register pass) {
    const Register block =
        builder_.apply(op::add, randomness_.block, builder_.cast(pass, DType::uint64));
    draw_key_ =
        builder_.draw(Draw::integer, DType::int64, randomness_.key, block, builder_.integer(0));
    draw_block_ = builder_.variable(DType::int64);
    builder_.move(draw_block_, builder_.integer(0));
    fuel_ = builder_.variable(DType::int64);
    builder_.move(fuel_, builder_.integer(most_uncounted_passes));
}

void Lowerer::lower_pass(const Statements& body) {
    Join end = locals_.new_join();
    scope_->after_pass = &end;
    lower(body, false);
    scope_->after_pass = nullptr;
    locals_.arrive(end);
}

Term Lowerer::draw(Draw kind, const routine::Sort& sort, Register choices) {
    randomness_.is_used = true;
    return routine::draw(builder_, kind, sort, draw_key_, draw_block_, choices);
}

void Lowerer::note_place() {
    builder_.set_place(places_.size());
    places_.push_back(place_);
    if (can_resume()) {
        builder_.move(randomness_.block_before, randomness_.block);
    }
}

// An exit that every pass would take leaves nothing to gain.
void Lowerer::fail(const routine::Failure& failure, bool is_certain) {
    const Place& place = places_[builder_.place()];
    const auto error = [&] {
        return failure.error ? failure.error_for(builder_.routine().initial)
                             : routine::unsupported("has an unusual value");
    };
    if (builder_.is_serial() ? conditions_ == 0 : !is_certain) {
        throw Refusal{error(), place};
    }
    if (remark_.empty() && !is_certain) {
        remark_ = fmt::format("{}: {}", place.describe(), error().what());
    }
    builder_.exit(failure);
    locals_.state().is_reachable = false;
}

void Lowerer::attempt(const std::function<void()>& write) {
    const std::size_t size = builder_.size();
    const std::size_t place = builder_.place();
    const auto give_up = [&](const routine::Failure& failure, bool is_certain) {
        builder_.truncate(size);
        builder_.set_place(place);
        fail(failure, is_certain);
    };
    if (size > most_instructions) {
        throw Refusal{routine::unsupported("makes too much code, with the vprocs that it calls"),
                      places_[place]};
    }
    try {
        write();
    } catch (const routine::CertainFailure& certain) {
        give_up(certain.failure, true);
    } catch (const Error& error) {
        give_up(routine::failing_with(error), false);
    }
}

void Lowerer::for_each_form(std::span<const Local> reads, const std::function<void()>& write) {
    attempt([&] {
        locals_.for_each_form(reads, [&](bool has_forked) {
            conditions_ += has_forked ? 1 : 0;
            const ScopeExit leave([&] { conditions_ -= has_forked ? 1 : 0; });
            attempt(write);
        });
    });
}

// `for_each` visits the expressions that `write` evaluates.
void Lowerer::with_operands(const std::function<void(const VisitExpression&)>& for_each,
                            const std::function<void()>& write, std::vector<Local> reads) {
    for_each([&](const Expression& operand) {
        call_ahead(operand);
        find_reads(operand, reads);
    });
    for_each_form(reads, write);
}

void Lowerer::lower(const Statements& body, bool gives_result) {
    check_stack();
    const bool has_path = can_resume();
    if (has_path) {
        place_.path.push_back({0});
    }
    for (std::size_t i = 0; i < body.size() && locals_.state().is_reachable; ++i) {
        if (has_path) {
            place_.path.back() = {i};
        }
        place_.lines.back().number = body[i].line;
        note_place();
        std::visit([&](const auto& form) { lower(form, gives_result && i + 1 == body.size()); },
                   body[i].form);
    }
    if (has_path) {
        place_.path.pop_back();
    }
}

void Lowerer::lower(const ExpressionPtr& expression, bool gives_result) {
    with_operands([&](const VisitExpression& visit) { visit(*expression); },
                  [&] {
                      const std::vector<Term> items = evaluate_items(*expression);
                      if (gives_result) {
                          give(items, *scope_->given);
                          locals_.jump(*scope_->after_call);
                      }
                  });
}

void Lowerer::jump_unless(const Expression& condition, Join& otherwise) {
    with_operands([&](const VisitExpression& visit) { visit(condition); },
                  [&] { locals_.jump_unless(truth_of(builder_, evaluate(condition)), otherwise); });
}

void Lowerer::lower(const If& conditional, bool gives_result) {
    const std::size_t place = builder_.place();
    const std::size_t conditions = conditions_;
    Join end = locals_.new_join();
    for (const If::Branch& branch : conditional.branches) {
        Join otherwise = locals_.new_join();
        builder_.set_place(place);
        if (branch.condition) {
            jump_unless(*branch.condition, otherwise);
        }
        conditions_ = conditions + 1;
        if (can_resume()) {
            place_.path.back().branch =
                static_cast<std::size_t>(&branch - conditional.branches.data());
        }
        lower(branch.body, gives_result);
        if (&branch != &conditional.branches.back() || branch.condition == nullptr) {
            locals_.jump(end);
        }
        locals_.arrive(otherwise);
    }
    conditions_ = conditions;
    locals_.arrive(end);
}

void Lowerer::lower(const Jump& jump, bool /*gives_result*/) {
    Join* const next = jump.flow == Flow::break_loop ? scope_->after_loop : scope_->after_pass;
    if (jump.flow == Flow::leave && scope_->after_call != nullptr) {
        lower(jump.value, true);
    } else if (jump.flow != Flow::leave && next != nullptr) {
        locals_.jump(*next);
    } else if (builder_.is_serial()) {
        builder_.exit({});
        locals_.state().is_reachable = false;
    } else {
        attempt([] { throw routine::unsupported("leaves a loop whose passes have no order"); });
    }
}

void Lowerer::lower(const ParFor& /*loop*/, bool /*gives_result*/) {
    attempt([&] {
        throw routine::unsupported(
            builder_.is_serial()
                ? "has a parfor, which is a kernel of its own"
                : "has a parfor inside: use for, or give one parfor both counters");
    });
}

}  // namespace pinion::compile
