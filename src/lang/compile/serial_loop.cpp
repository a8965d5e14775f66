#include "lang/compile/serial_loop.hpp"

#include <algorithm>

#include "lang/compile/lowerer.hpp"
#include "lang/compile/variants.hpp"
#include "runtime/settings.hpp"
#include "scale/tracker.hpp"

namespace pinion::compile {

using routine::none;

namespace {

// A try takes about as long as walking a few passes.
constexpr std::uint32_t longest_wait = 1024;
constexpr std::int64_t least_fuel_to_repay = 60;

// The nanoseconds for each item of a list that becomes an array, and later a list again.
constexpr double list_item_cost = 20;

}  // namespace

struct SerialLoop::Compiled {
    /// A variable that the loop assigns to.
    struct Own {
        const Symbol* symbol;
        Locals::Result result;
        /// The input with the number that it starts from, if it has one.
        Register start;
    };

    Imports imports;
    /// Its body is empty if the loop is refused.
    std::optional<routine::Executable> executable;
    bool is_refused = false;
    /// Why it is refused, or why some statement is left to the evaluator.
    std::string remark;

    std::vector<Place> places;
    std::vector<Own> own;
    /// Those and the targets.
    std::vector<const Symbol*> changed;
    Randomness randomness{};
    routine::Fuel fuel{};
    Register counter = none;
    Register first = none;
    Register last = none;
    Register step = none;
};

struct SerialLoop::Site final : Variants<Compiled> {
    /// Outside kernels.
    routine::Spending spent;
    /// The passes to walk after the next try that gains nothing.
    std::uint32_t wait = 1;
};

void SerialLoop::start(const Counter* counter) {
    origin_ = counter != nullptr ? counter->value : 0;
    const bool is_long =
        counter != nullptr && counter->passes_after() >= LoopMemory().passes_to_wait;
    if (is_long && (!memory_.compiled || Trace::active() != nullptr)) {
        memory_.passes_to_wait = 0;
    }
}

void SerialLoop::report(std::string_view how) const {
    if (Trace* trace = Trace::active()) {
        trace->add({.kind = "loop", .name = fmt::format("loop at line {}: {}", line_, how)});
    }
}

void SerialLoop::back_off(Site& site, std::string_view reason) const {
    memory_.passes_to_wait = site.wait;
    site.wait = std::min(2 * site.wait, longest_wait);
    if (!reason.empty()) {
        report(fmt::format("not compiled, because {}", reason));
    }
}

std::shared_ptr<SerialLoop::Compiled> SerialLoop::compile(const Surroundings& surroundings,
                                                          const Counter* counter) const {
    const auto* const counted = std::get_if<const ForRange*>(&loop_);
    const auto* const over_items = std::get_if<const ForEach*>(&loop_);
    Survey survey(running_.script);
    if (counted != nullptr || over_items != nullptr) {
        survey.add_counter(counted != nullptr ? *(*counted)->counter.symbol
                                              : *(*over_items)->item.symbol);
    } else {
        survey.add(*std::get<const While*>(loop_)->condition);
    }
    const Survey head = survey;
    const auto [body, inputs] =
        std::visit([](const auto* loop) { return std::pair(&loop->body, &*loop->inputs); }, loop_);
    survey.add(*body);

    auto compiled = std::make_shared<Compiled>();
    Lowerer lowerer(routine::Mode::serial, surroundings);
    routine::Builder& builder = lowerer.builder();
    std::vector<const Symbol*> own;
    for (const std::unique_ptr<Symbol>& symbol : running_.script.symbols) {
        const Usage& usage = survey[*symbol];
        if (usage.changes() == 0) {
            continue;
        }
        compiled->changed.push_back(symbol.get());
        const std::optional<Value> value =
            usage.replacements == 0 ? Imports::fetch(surroundings, {symbol.get()}) : std::nullopt;
        const Array* const array = value ? value->get_if<Array>() : nullptr;
        if (array == nullptr || array->is_scalar()) {
            own.push_back(symbol.get());
        }
    }
    compiled->fuel = {builder.input(DType::int64), builder.input(DType::int64)};
    builder.export_register(compiled->fuel.left);
    lowerer.set_fuel(compiled->fuel.left, compiled->fuel.floor);
    std::vector<bool> is_set(own.size());
    try {
        lowerer.enter_script(running_.script, line_, survey, own);
        for (std::size_t i = 0; i < own.size(); ++i) {
            const bool is_input = std::ranges::find(*inputs, own[i]) != inputs->end() ||
                                  head[*own[i]].reads > 0 ||
                                  (counted != nullptr && own[i] == (*counted)->counter.symbol);
            is_set[i] = is_input && lowerer.load_local(*own[i]);
        }
        lower_loop(lowerer, surroundings, counter, *compiled);
        lowerer.finish_serial();
        compiled->remark = lowerer.remark();
    } catch (const Refusal& refusal) {
        compiled->is_refused = true;
        compiled->remark = fmt::format("of {}: {}", refusal.place.describe(), refusal.error.what());
        builder.truncate(0);
        own.clear();
    }
    for (std::size_t i = 0; i < own.size(); ++i) {
        const Register start = is_set[i] ? lowerer.imports().number_of(*own[i]) : none;
        compiled->own.push_back(
            {own[i], lowerer.locals().as_result(lowerer.local_of(*own[i]), is_set[i]), start});
    }
    compiled->places = lowerer.places();
    compiled->randomness = lowerer.randomness();
    compiled->imports = std::move(lowerer.imports());
    compiled->executable.emplace(builder.finish());
    return compiled;
}

void SerialLoop::lower_loop(Lowerer& lowerer, const Surroundings& surroundings,
                            const Counter* counter, Compiled& compiled) const {
    routine::Builder& builder = lowerer.builder();
    if (const auto* counted = std::get_if<const ForRange*>(&loop_)) {
        compiled.counter = lowerer.imports().number_of(*(*counted)->counter.symbol);
        compiled.last = builder.invariant(Scalar(counter->last));
        compiled.step = builder.invariant(Scalar(counter->step));
        compiled.first = builder.invariant(Scalar(counter->value));
        lowerer.count(**counted, compiled.first, compiled.last,
                      builder.expecting(compiled.step, 1));
    } else if (const auto* over_items = std::get_if<const ForEach*>(&loop_)) {
        compiled.counter = builder.input(DType::int64);
        builder.export_register(compiled.counter);
        lowerer.visit_items(**over_items,
                            lowerer.imports().add(builder, surroundings, {}, Use::read).term,
                            compiled.counter);
    } else {
        lowerer.repeat(*std::get<const While*>(loop_));
    }
}

bool SerialLoop::bind(const Compiled& compiled, const Surroundings& surroundings,
                      const Counter* counter, routine::Bindings& bindings) const {
    bindings = compiled.executable->start();
    if (compiled.last != none) {
        bindings.registers[compiled.first] = Scalar(counter->value);
        bindings.registers[compiled.last] = Scalar(counter->last);
        bindings.registers[compiled.step] = Scalar(counter->step);
    }
    if (compiled.counter != none) {
        bindings.registers[compiled.counter] = Scalar(counter->value);
    }
    compiled.randomness.bind(bindings.registers);
    return compiled.imports.bind(surroundings, compiled.executable->routine(), bindings);
}

// What holds whatever the types of the variables.
std::string_view SerialLoop::find_objection(const Compiled* compiled,
                                            const Surroundings& surroundings) const {
    const auto is_traced = [&](const Symbol* symbol) {
        return !running_.frame.has_slots() && surroundings.environment.is_traced(symbol->name);
    };
    if (compiled == nullptr) {
        const auto* counted = std::get_if<const ForRange*>(&loop_);
        const Array* array = items_ != nullptr ? items_->find_array() : nullptr;
        if (items_ != nullptr && (array == nullptr || array->is_scalar())) {
            return "it goes over a Tcl list, whose items may be anything";
        }
        return counted != nullptr && is_traced((*counted)->counter.symbol)
                   ? "its counter has a trace"
                   : "";
    }
    if (std::ranges::any_of(compiled->changed, is_traced)) {
        return "a variable that it changes has a trace";
    }
    return compiled->imports.has_alias(surroundings, compiled->changed)
               ? "a variable that it changes has two names"
               : "";
}

bool SerialLoop::try_routine(Counter* counter, Path& stop) {
    if (!is_enabled(Mechanism::loops) || scale::Tracker::current() != nullptr) {
        return false;
    }
    has_run_ = false;
    Site& site = kept_in<Site>(memory_.compiled);
    const Surroundings surroundings{running_.caller.run().environment, running_.caller.space(),
                                    &running_.frame, std::span(items_, items_ != nullptr ? 1 : 0),
                                    true};
    if (const std::string_view objection = find_objection(nullptr, surroundings);
        !objection.empty()) {
        back_off(site, objection);
        return false;
    }
    routine::Bindings bindings;
    const auto binds = [&](const Compiled& one) {
        return bind(one, surroundings, counter, bindings);
    };
    std::shared_ptr<Compiled> compiled = site.find(binds);
    const bool is_thrashing = compiled == nullptr && site.is_full();
    if (compiled == nullptr) {
        site.add(compiled = compile(surroundings, counter));
        // A variable that C code watches may give another value at each read.
        if (!binds(*compiled)) {
            back_off(site, "its variables change as they are read");
            return false;
        }
    }
    const std::string_view objection =
        compiled->is_refused ? compiled->remark : find_objection(compiled.get(), surroundings);
    if (!objection.empty()) {
        back_off(site, objection);
        return false;
    }
    const std::uint32_t wait = site.wait;
    const bool has_ended = run(site, *compiled, bindings, counter, stop);
    if (is_thrashing) {
        site.wait = std::max(wait, longest_wait / 8);
        back_off(site, {});
    }
    return has_ended;
}

routine::SerialPlace SerialLoop::choose_place(const Site& site, Compiled& compiled,
                                              const routine::Bindings& bindings,
                                              const Counter* counter) const {
    routine::Spending spending = site.spent;
    for (const Imports::Import& import : compiled.imports.all()) {
        if (import.use == Use::write && import.form &&
            running_.frame.find(*import.source.symbol)->find_array() == nullptr) {
            spending.to_start +=
                list_item_cost *
                static_cast<double>(bindings.arrays[import.term.view.buffer]->size());
        }
    }
    routine::Executable& executable = *compiled.executable;
    if (belongs_on_host(executable, bindings, spending)) {
        return {};
    }
    std::vector<routine::Assumption> assumptions;
    if (counter != nullptr) {
        const auto [least, greatest] = std::minmax({origin_, counter->value, counter->last});
        assumptions.push_back({compiled.counter, {least, greatest}});
    }
    executable.analyse(bindings.registers, assumptions);
    return routine::choose_place(executable, bindings, spending);
}

bool SerialLoop::run(Site& site, Compiled& compiled, routine::Bindings& bindings, Counter* counter,
                     Path& stop) {
    const routine::SerialPlace place = choose_place(site, compiled, bindings, counter);
    if (!place.objection.empty()) {
        // The evaluator has only the passes before the next try.
        const double passes =
            counter != nullptr ? static_cast<double>(counter->passes_after()) + 1 : 1;
        site.spent.on_last_run = 0;
        site.spent.so_far += place.cost * std::min(1.0, (site.wait + 1) / passes);
        back_off(site, place.objection);
        return false;
    }
    report(fmt::format("compiled for {}{}{}",
                       place.device == nullptr ? "the host" : quote(place.device->info().name),
                       compiled.remark.empty() ? "" : ", but for ", compiled.remark));
    Run& run = running_.caller.run();
    ++run.effects;
    has_run_ = true;
    for (const Imports::Import& import : compiled.imports.all()) {
        if (import.use == Use::write && import.form) {
            take_target(running_.frame, *import.source.symbol,
                        bindings.arrays[import.term.view.buffer]);
        }
    }
    const routine::Registers at_start = bindings.registers;
    const Reason reason("a loop runs in it");
    const auto [exit, fuel_used] = run_serial(*compiled.executable, bindings, place, compiled.fuel);
    write_back(compiled, at_start, bindings);
    site.spent.on_last_run =
        place.device == nullptr ? place.cost + static_cast<double>(fuel_used) : 0;
    site.spent.so_far += site.spent.on_last_run;
    if (fuel_used < least_fuel_to_repay) {
        back_off(site, {});
    } else {
        site.wait = 1;
    }

    const auto value_of = [&](Register number) {
        return number != none ? bindings.registers[number].as<std::int64_t>() : 0;
    };
    if (exit == routine::finished) {
        return true;
    }
    if (items_ != nullptr) {
        counter->value = value_of(compiled.counter);
    }
    for (const Place::Step& step :
         compiled.places[compiled.executable->routine().exits[exit].place].path) {
        stop.push_back({step.statement, step.branch, value_of(step.last), value_of(step.step)});
    }
    bindings = {};
    run.check_interrupt();
    return false;
}

void SerialLoop::write_back(const Compiled& compiled, const routine::Registers& at_start,
                            routine::Bindings& bindings) const {
    Frame& frame = running_.frame;
    for (const Imports::Import& import : compiled.imports.all()) {
        if (import.use == Use::write && import.form) {
            frame.write({import.source.symbol}, *bindings.arrays[import.term.view.buffer]);
        }
    }
    // A variable that has kept its number keeps its text too.
    for (const Compiled::Own& own : compiled.own) {
        const std::optional<Value> value =
            own.result.value(compiled.executable->routine(), bindings);
        const Scalar* const number = value ? value->get_if<Scalar>() : nullptr;
        if (value &&
            (number == nullptr || own.start == none || !number->is_same(at_start[own.start]))) {
            frame.write({own.symbol}, *value);
        }
    }
    if (compiled.randomness.is_used) {
        thread_stream().next_block =
            bindings.registers[compiled.randomness.block_before].as<std::uint64_t>();
    }
}

}  // namespace pinion::compile
