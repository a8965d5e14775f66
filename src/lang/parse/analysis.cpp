#include "lang/parse/analysis.hpp"

#include <algorithm>
#include <bit>

namespace pinion {
namespace {

// The slots of the variables whose values something may yet read. Each branch and loop copies and
// merges such a set, so it goes by whole words.
class Live {
public:
    explicit Live(std::size_t slots) : words_(slots / word_bits + 1) {}

    bool has(std::size_t slot) const { return (words_[slot / word_bits] & bit_of(slot)) != 0; }

    void set(std::size_t slot, bool is_live) {
        std::uint64_t& word = words_[slot / word_bits];
        word = is_live ? word | bit_of(slot) : word & ~bit_of(slot);
    }

    void include(const Live& other) {
        std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
    }

    std::vector<const Symbol*> symbols(const Script& script) const {
        std::vector<const Symbol*> symbols;
        for (std::size_t i = 0; i < words_.size(); ++i) {
            for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) {
                symbols.push_back(script.symbols[i * word_bits + std::countr_zero(rest)].get());
            }
        }
        return symbols;
    }

private:
    static constexpr std::size_t word_bits = 64;
    static std::uint64_t bit_of(std::size_t slot) { return std::uint64_t{1} << slot % word_bits; }

    std::vector<std::uint64_t> words_;
};

// Walks a script backwards, in the reverse of the order in which the evaluator does.
//
// A loop's body is walked twice. The first walk starts with nothing live, marks nothing, and so
// finds the loop's inputs. With those, the second knows what is live at the end of a pass.
class Liveness {
public:
    Liveness(Script& script, bool is_final)
        : script_(script), is_final_(is_final), live_(nothing()) {}

    const Live& live() const { return live_; }

    void visit(Statements& body) { visit_all(body); }

private:
    Live nothing() const { return Live(script_.symbols.size()); }

    void mark(Variable& variable) {
        const Symbol& symbol = *variable.symbol;
        if (is_final_) {
            variable.is_last =
                script_.scope == Scope::procedure && symbol.is_local && !live_.has(symbol.slot);
        }
    }

    void visit(Variable& read) {
        mark(read);
        live_.set(read.symbol->slot, true);
    }

    void assign(Variable& variable) {
        mark(variable);
        live_.set(variable.symbol->slot, false);
    }

    void visit(ExpressionPtr& expression) {
        if (expression) {
            std::visit([this](auto& form) { visit(form); }, expression->form);
        }
    }

    template <class Item>
    void visit_all(std::vector<Item>& items) {
        std::for_each(items.rbegin(), items.rend(), [this](Item& item) { visit(item); });
    }

    void visit(Statement& statement) {
        std::visit([this](auto& form) { visit(form); }, statement.form);
    }

    void visit(Value& /*constant*/) {}
    void visit(Unary& unary) { visit(unary.operand); }
    void visit(Chain::Link& link) { visit(link.operand); }
    void visit(FunctionCall::Named& argument) { visit(argument.value); }

    void visit(Chain& chain) {
        visit_all(chain.links);
        visit(chain.first);
    }

    void visit(Subscript& subscript) {
        visit(subscript.step);
        visit(subscript.stop);
        visit(subscript.start);
    }

    void visit(Indexing& indexing) {
        visit_all(indexing.subscripts);
        visit(indexing.base);
    }

    void visit(FunctionCall& call) {
        if (is_final_) {
            call.site = script_.calls.size();
            script_.calls.push_back(&call);
        }
        visit_all(call.named);
        visit_all(call.arguments);
    }

    void visit(Assignment& assignment) {
        for (auto target = assignment.targets.rbegin(); target != assignment.targets.rend();
             ++target) {
            if (assignment.operation == nullptr && target->subscripts.empty()) {
                assign(target->variable);
            } else {
                visit(target->variable);
            }
            visit_all(target->subscripts);
            std::for_each(target->path.rbegin(), target->path.rend(),
                          [this](std::vector<Subscript>& key) { visit_all(key); });
            script_.symbols[target->variable.symbol->slot]->is_written_in_part |=
                !target->subscripts.empty();
        }
        visit(assignment.value);
    }

    void visit(If& conditional) {
        const Live after = live_;
        for (std::size_t place = conditional.branches.size(); place-- > 0;) {
            If::Branch& branch = conditional.branches[place];
            const Live otherwise = std::exchange(live_, after);
            visit(branch.body);
            if (branch.condition) {
                live_.include(otherwise);
                visit(branch.condition);
            }
        }
    }

    void visit(Jump& jump) {
        const Live* next = jump.flow == Flow::break_loop ? after_loop_ : after_pass_;
        live_ = jump.flow != Flow::leave && next != nullptr ? *next : nothing();
        visit(jump.value);
    }

    void visit(ForRange& loop) {
        // The counter is read at the end of each pass, since the body may change it.
        visit_loop(loop.body, loop.inputs, [&] { live_.set(loop.counter.symbol->slot, true); });
        assign(loop.counter);
        visit(loop.range);
    }

    void visit(ForEach& loop) {
        const std::size_t item = loop.item.symbol->slot;
        const bool is_read_later = live_.has(item);
        visit_loop(loop.body, loop.inputs, [&] { live_.set(item, is_read_later); });
        visit(loop.items);
    }

    void visit(While& loop) {
        visit_loop(loop.body, loop.inputs, [&] {
            Liveness condition(script_, false);
            condition.visit(loop.condition);
            live_.include(condition.live());
        });
        visit(loop.condition);
    }

    // Its counters are its own, and leave any variables of their names as they are.
    void visit(ParFor& loop) {
        const Live after = live_;
        loop.read_later = after.symbols(script_);
        visit_loop(loop.body, loop.inputs, [&] {
            for (const ParFor::Count& count : loop.counts) {
                live_.set(count.counter.symbol->slot, after.has(count.counter.symbol->slot));
            }
        });
        visit_all(loop.counts);
    }

    void visit(ParFor::Count& count) { visit(count.range); }

    // Leaves what is live between passes, which `adjust` may change.
    template <class Adjust>
    void visit_loop(Statements& body, LoopInputs& inputs, const Adjust& adjust) {
        if (!inputs) {
            Liveness pass(script_, false);
            pass.visit(body);
            inputs = pass.live().symbols(script_);
        }
        const Live after_loop = live_;
        for (const Symbol* symbol : *inputs) {
            live_.set(symbol->slot, true);
        }
        adjust();
        if (is_final_) {
            const Live after_pass = live_;
            const Live* const outer_loop = std::exchange(after_loop_, &after_loop);
            const Live* const outer_pass = std::exchange(after_pass_, &after_pass);
            visit(body);
            after_loop_ = outer_loop;
            after_pass_ = outer_pass;
            live_ = after_pass;
        }
    }

    Script& script_;
    bool is_final_;
    Live live_;
    const Live* after_loop_ = nullptr;
    const Live* after_pass_ = nullptr;
};

}  // namespace

void analyse(Script& script) {
    Liveness(script, true).visit(script.body);
}

}  // namespace pinion
