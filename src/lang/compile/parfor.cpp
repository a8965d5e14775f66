#include "lang/compile/parfor.hpp"

#include <algorithm>

#include "array/core/placement.hpp"
#include "array/indexing/assign.hpp"
#include "array/machine/parallel.hpp"
#include "array/machine/races.hpp"
#include "array/operations/elementwise.hpp"
#include "lang/compile/lowerer.hpp"
#include "lang/compile/variants.hpp"
#include "lang/run/operators.hpp"

namespace pinion::compile {
namespace {

constexpr std::int64_t most_parallel_passes = std::int64_t{1} << 40;

std::string quoted_name(const Symbol& symbol) {
    return quote(Value(symbol.name).text());
}

struct CompiledParFor {
    /// The invariants that say how a counter runs.
    struct Count {
        Register first;
        Register step;
        Register passes;
    };

    Imports imports;
    std::optional<routine::Executable> executable;
    std::vector<Place> places;
    std::vector<TotalPart> totals;
    Randomness randomness{};
    std::vector<Count> counts;
    Adjustments adjustments;
};

/// What the body does with the variables around it, whatever their values.
struct Roles {
    /// One that may not have a value outside, since the passes would then share it.
    struct Suspect {
        const Symbol* symbol;
        std::size_t line;
        std::string_view problem;
    };

    Survey survey;
    /// Each pass has its own of these.
    std::vector<const Symbol*> own;
    /// The targets and the totals.
    std::vector<const Symbol*> changed;
    std::vector<Suspect> suspects;
};

struct ParForSite final : Variants<CompiledParFor> {
    std::optional<Roles> roles;
};

class ParForRun {
public:
    ParForRun(const ParFor& loop, std::span<const Counter> counters, const Running& running)
        : loop_(loop),
          counters_(counters),
          running_(running),
          environment_(running.caller.run().environment),
          surroundings_{environment_, running.caller.space(), &running.frame},
          site_(kept_in<ParForSite>(loop.compiled)),
          roles_(site_.roles ? *site_.roles : site_.roles.emplace(find_roles())) {}

    void run() {
        check_suspects();
        if (!count_passes()) {
            return;
        }
        make_targets_arrays();
        const auto binds = [&](const CompiledParFor& one) { return bind(one); };
        std::shared_ptr<CompiledParFor> compiled = site_.find(binds);
        for (Adjustments adjustments;; compiled = nullptr) {
            if (compiled == nullptr) {
                site_.add(compiled = compile(adjustments));
                if (!bind(*compiled)) {
                    throw Error({"PARALLEL", "UNSUPPORTED"},
                                "the variables of a parfor change as they are read");
                }
            }
            adjustments = compiled->adjustments;
            if (is_free_of_races(*compiled, adjustments)) {
                break;
            }
        }
        execute(*compiled);
    }

private:
    [[noreturn]] void refuse(std::size_t line, const Error& error) const {
        Place{{}, {{std::nullopt, line}}}.raise(error, environment_, &running_.line);
    }

    bool is_counter(const Symbol* symbol) const {
        return std::ranges::any_of(loop_.counts, [&](const ParFor::Count& count) {
            return count.counter.symbol == symbol;
        });
    }

    Roles find_roles() const {
        Survey ranges(running_.script);
        for (const ParFor::Count& count : loop_.counts) {
            for_each_operand(count.range, [&](const Expression& end) { ranges.add(end); });
        }
        Roles roles{Survey(running_.script).add(loop_.body)};
        for (const std::unique_ptr<Symbol>& held : running_.script.symbols) {
            const Symbol* const symbol = held.get();
            const Usage& usage = roles.survey[*symbol];
            const bool is_input = std::ranges::find(*loop_.inputs, symbol) != loop_.inputs->end();
            const bool is_read_later =
                std::ranges::find(loop_.read_later, symbol) != loop_.read_later.end();
            if (is_counter(symbol)) {
                roles.own.push_back(symbol);
                if (usage.changes() > 0) {
                    refuse(usage.line,
                           Error({"PARALLEL", "RACE"},
                                 "it sets the counter {}, which would steer other passes",
                                 quoted_name(*symbol)));
                }
                if (ranges[*symbol].reads > 0 && loop_.counts.size() > 1) {
                    refuse(running_.line,
                           routine::unsupported(fmt::format(
                               "has a range that depends on the counter {}: use an inner for",
                               quoted_name(*symbol))));
                }
            } else if (usage.changes() == 0) {
                continue;
            } else if (is_input && (usage.is_total() || usage.replacements == 0)) {
                roles.changed.push_back(symbol);
            } else {
                roles.own.push_back(symbol);
                if (is_input) {
                    roles.suspects.push_back({symbol, usage.line, "which another pass may read"});
                } else if (is_read_later || usage.reads + usage.writes + usage.updates == 0) {
                    roles.suspects.push_back(
                        {symbol, usage.line, "whose value would be that of any pass"});
                }
            }
        }
        return roles;
    }

    void check_suspects() const {
        const auto refuse_shared = [&](const Symbol& symbol, std::size_t line,
                                       std::string_view problem) {
            refuse(line,
                   Error({"PARALLEL", "RACE"},
                         "it sets {}, {}: a pass may change a variable from outside only as a "
                         "total that it does not read, by +=, *=, min or max, as in "
                         "found = max(found, 1)",
                         quoted_name(symbol), problem));
        };
        for (const Roles::Suspect& suspect : roles_.suspects) {
            if (running_.frame.find(*suspect.symbol)) {
                refuse_shared(*suspect.symbol, suspect.line, suspect.problem);
            }
        }
        for (const Symbol* symbol : roles_.changed) {
            const Usage& usage = roles_.survey[*symbol];
            const std::optional<Value> value = Imports::fetch(surroundings_, {symbol});
            const Array* const array = value ? value->get_if<Array>() : nullptr;
            const bool is_array = array != nullptr && !array->is_scalar();
            if (value &&
                (is_array ? usage.replacements > 0 : !usage.is_total() && usage.writes == 0)) {
                refuse_shared(*symbol, usage.line, "which another pass may read");
            }
        }
    }

    // A list of one item reads as a number.
    void make_targets_arrays() const {
        for (const Symbol* symbol : roles_.changed) {
            if (roles_.survey[*symbol].writes == 0) {
                continue;
            }
            const std::optional<Value> value = Imports::fetch(surroundings_, {symbol});
            if (value && value->array().is_scalar()) {
                running_.frame.write({symbol}, value->array().with_mark(Mark::none));
            }
        }
    }

    // Gives whether there are any.
    bool count_passes() {
        if (std::ranges::any_of(counters_, &Counter::has_ended)) {
            return false;
        }
        double total = 1;
        for (const Counter& counter : counters_) {
            total *= static_cast<double>(counter.passes_after()) + 1;
            if (total > most_parallel_passes) {
                throw Error({"LIMIT", "SIZE"}, "a parfor may have {} passes", most_parallel_passes);
            }
            counts_.push_back(static_cast<std::int64_t>(counter.passes_after()) + 1);
        }
        passes_ = {counts_.product() / counts_.back(), counts_.back()};
        return true;
    }

    // The last counter goes along a row, and the others number the rows.
    void set_counters(Lowerer& lowerer, CompiledParFor& compiled) const {
        routine::Builder& builder = lowerer.builder();
        const Register row = builder.input(DType::int64);
        const Register column = builder.input(DType::int64);
        for (std::size_t k = 0; k < counters_.size(); ++k) {
            compiled.counts.push_back({builder.invariant(Scalar(counters_[k].value)),
                                       builder.invariant(Scalar(counters_[k].step)),
                                       builder.invariant(Scalar(counts_[k]))});
        }
        std::vector<Register> indices{column};
        if (counters_.size() == 2) {
            indices = {row, column};
        } else if (counters_.size() == 3) {
            const Register middle = compiled.counts[1].passes;
            indices = {builder.apply(op::divide, row, middle),
                       builder.apply(op::remainder, row, middle), column};
        }
        for (std::size_t k = 0; k < indices.size(); ++k) {
            const CompiledParFor::Count& count = compiled.counts[k];
            const Register index =
                builder.routine().counters.emplace_back(builder.variable(DType::int64));
            builder.move(index, indices[k]);
            const Register value =
                builder.add(count.first, builder.multiply(index, builder.expecting(count.step, 1)));
            lowerer.locals().assign(lowerer.local_of(*loop_.counts[k].counter.symbol),
                                    term_of(builder, value));
        }
        lowerer.start_pass(
            builder.add(builder.multiply(row, compiled.counts.back().passes), column));
    }

    std::shared_ptr<CompiledParFor> compile(Adjustments adjustments) const {
        while (true) {
            auto compiled = std::make_shared<CompiledParFor>();
            Lowerer lowerer(routine::Mode::parallel, surroundings_, adjustments);
            try {
                lowerer.enter_script(running_.script, running_.line, roles_.survey, roles_.own);
                set_counters(lowerer, *compiled);
                lowerer.lower_pass(loop_.body);
            } catch (const Widening& widening) {
                adjustments.widened[widening.target] = widening.type;
                continue;
            } catch (const Refusal& refusal) {
                refusal.place.raise(refusal.error, environment_, &running_.line);
            }
            compiled->imports = std::move(lowerer.imports());
            compiled->places = lowerer.places();
            compiled->totals = lowerer.totals();
            compiled->randomness = lowerer.randomness();
            compiled->adjustments = std::move(adjustments);
            compiled->executable.emplace(lowerer.builder().finish());
            return compiled;
        }
    }

    bool bind(const CompiledParFor& compiled) {
        bindings_ = compiled.executable->start();
        for (std::size_t k = 0; k < counters_.size(); ++k) {
            bindings_.registers[compiled.counts[k].first] = Scalar(counters_[k].value);
            bindings_.registers[compiled.counts[k].step] = Scalar(counters_[k].step);
            bindings_.registers[compiled.counts[k].passes] = Scalar(counts_[k]);
        }
        compiled.randomness.bind(bindings_.registers);
        return compiled.imports.bind(surroundings_, compiled.executable->routine(), bindings_);
    }

    // If not, it raises the error, unless one more tally in `adjustments` may do away with the
    // race.
    bool is_free_of_races(CompiledParFor& compiled, Adjustments& adjustments) const {
        routine::Executable& executable = *compiled.executable;
        executable.analyse(bindings_.registers, assumptions_for(executable.routine(), passes_));
        const std::optional<routine::Race> race =
            find_race(executable.routine(), executable.facts());
        if (!race) {
            return true;
        }
        const Symbol& target = *std::ranges::find(compiled.imports.all(), race->write.buffer,
                                                  [](const Imports::Import& import) {
                                                      return import.term.view.buffer;
                                                  })
                                    ->source.symbol;
        if (const Usage& usage = roles_.survey[target]; usage.additions == usage.changes()) {
            adjustments.tallied.insert(&target);
            return false;
        }
        const Place& other = compiled.places[race->other.place];
        const Error error(
            {"PARALLEL", "RACE"}, "it writes an element of {} that another pass may {}{}: {}",
            quoted_name(target), race->other.is_write ? "write too" : "read",
            race->other.place == race->write.place ? "" : ", at " + other.describe(),
            race->other.is_write ? "index it by the counters, or only add to it with +="
                                 : "write to a second array");
        compiled.places[race->write.place].raise(error, environment_, &running_.line);
    }

    void execute(CompiledParFor& compiled) {
        if (compiled.imports.has_alias(surroundings_, roles_.changed)) {
            refuse(running_.line,
                   Error({"PARALLEL", "RACE"}, "it changes a variable that it knows by two names"));
        }
        check_slabs("parfor", bindings_, compiled.randomness.is_used);
        Run& run = running_.caller.run();
        ++run.effects;
        routine::ParallelRun passes(*compiled.executable, bindings_, passes_);
        for (const Imports::Import& import : compiled.imports.all()) {
            if (is_changed_array(import) && import.use == Use::write && passes.works_in_place()) {
                take_target(running_.frame, *import.source.symbol,
                            bindings_.arrays[import.term.view.buffer]);
            }
        }
        std::vector<Array> parts;
        try {
            const Reason reason("it is a parfor");
            parts = passes.run([&] { run.check_interrupt(); });
        } catch (const routine::PassFailure& failure) {
            compiled.places[failure.place].raise(failure.error.within(describe_pass(failure.pass)),
                                                 environment_, &running_.line);
        }
        if (compiled.randomness.is_used) {
            thread_stream().next_block += static_cast<std::uint64_t>(passes_.count());
        }
        write_results(compiled, parts);
    }

    static bool is_changed_array(const Imports::Import& import) {
        return import.use != Use::read && import.form && import.form->rank > 0;
    }

    // As in "where i = 3, j = 0".
    std::string describe_pass(std::int64_t pass) const {
        std::string text;
        for (std::size_t k = counters_.size(); k-- > 0; pass /= counts_[k]) {
            text.insert(0, fmt::format("{}{} = {}", k > 0 ? ", " : "where ",
                                       Value(loop_.counts[k].counter.symbol->name).text(),
                                       counters_[k].value + pass % counts_[k] * counters_[k].step));
        }
        return text;
    }

    void write_results(const CompiledParFor& compiled, const std::vector<Array>& parts) {
        Frame& frame = running_.frame;
        const std::vector<routine::BufferId>& used = compiled.executable->buffers();
        for (const Imports::Import& import : compiled.imports.all()) {
            if (!is_changed_array(import)) {
                continue;
            }
            const Variable variable{import.source.symbol};
            if (import.use == Use::write) {
                frame.write(variable, *bindings_.arrays[import.term.view.buffer]);
                continue;
            }
            Array sums = cast(frame.read(variable).array(), import.term.type);
            for (const routine::BufferId tally : {import.term.view.buffer, import.real_tally}) {
                if (std::ranges::find(used, tally) != used.end()) {
                    sums =
                        (sums + cast(*bindings_.arrays[tally], sums.type())).with_mark(sums.mark());
                }
            }
            frame.write(variable, sums);
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const TotalPart& part = compiled.totals[i];
            const Operation& operation = fold_for(part.reduction, parts[i].type()).operation;
            frame.write({part.total}, apply(operation, frame.read({part.total}),
                                            plain(reduce(part.reduction, parts[i], {0})),
                                            running_.caller.dialect()));
        }
    }

    const ParFor& loop_;
    std::span<const Counter> counters_;
    const Running& running_;
    Environment& environment_;
    Surroundings surroundings_;
    ParForSite& site_;
    const Roles& roles_;

    Dims counts_;
    routine::Passes passes_{};
    routine::Bindings bindings_;
};

}  // namespace

void run_parfor(const ParFor& loop, std::span<const Counter> counters, const Running& running) {
    ParForRun(loop, counters, running).run();
}

}  // namespace pinion::compile
