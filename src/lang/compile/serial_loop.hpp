#pragma once

#include <variant>

#include "array/machine/serial.hpp"
#include "lang/compile/imports.hpp"
#include "lang/run/replay.hpp"

namespace pinion::compile {

class Lowerer;

/// One run of a `for` or a `while`, whose passes it hands to a routine when that pays.
class SerialLoop {
public:
    using Loop = std::variant<const ForRange*, const ForEach*, const While*>;

    /// `items` is what a `ForEach` goes over.
    SerialLoop(Loop loop, LoopMemory& memory, const Running& running, const Value* items = nullptr)
        : loop_(loop), memory_(memory), running_(running), items_(items), line_(running.line) {}

    /// Call this where a pass is about to start. It may run passes, and gives whether the loop has
    /// then ended. If not, the evaluator goes on at `stop`, or with a whole pass if that stays
    /// empty.
    ///
    /// A `ForRange` has set its variable to the counter. That of a `ForEach` counts its items, and
    /// is advanced.
    bool runs_to_end(Counter* counter, Path& stop) {
        const bool is_first = std::exchange(is_first_, false);
        if (is_first) {
            start(counter);
        }
        if (memory_.passes_to_wait > 0) {
            --memory_.passes_to_wait;
            return false;
        }
        return try_routine(counter, stop);
    }

    /// Whether a routine has run passes, and will be given the next.
    bool is_in_charge() const { return has_run_ && memory_.passes_to_wait == 0; }

private:
    struct Compiled;
    struct Site;

    void start(const Counter* counter);
    bool try_routine(Counter* counter, Path& stop);
    std::shared_ptr<Compiled> compile(const Surroundings& surroundings,
                                      const Counter* counter) const;
    bool bind(const Compiled& compiled, const Surroundings& surroundings, const Counter* counter,
              routine::Bindings& bindings) const;
    void lower_loop(Lowerer& lowerer, const Surroundings& surroundings, const Counter* counter,
                    Compiled& compiled) const;
    routine::SerialPlace choose_place(const Site& site, Compiled& compiled,
                                      const routine::Bindings& bindings,
                                      const Counter* counter) const;
    std::string_view find_objection(const Compiled* compiled,
                                    const Surroundings& surroundings) const;
    bool run(Site& site, Compiled& compiled, routine::Bindings& bindings, Counter* counter,
             Path& stop);
    void write_back(const Compiled& compiled, const routine::Registers& at_start,
                    routine::Bindings& bindings) const;
    void back_off(Site& site, std::string_view reason) const;
    void report(std::string_view how) const;

    Loop loop_;
    LoopMemory& memory_;
    Running running_;
    const Value* items_;
    std::size_t line_;
    bool is_first_ = true;
    bool has_run_ = false;
    /// The counter's value in the first pass that it saw.
    std::int64_t origin_ = 0;
};

}  // namespace pinion::compile
