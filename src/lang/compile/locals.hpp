#pragma once

// The variables that a routine assigns to.
//
// A variable may hold an integer on one path and a real on another, and the two mean different
// things to `/`. So it has registers for each *form* that it is given, and a tag that says which is
// in use. Where it may have several, a statement that reads it is written once for each.

#include <functional>

#include "array/machine/executable.hpp"
#include "array/routine/term.hpp"
#include "lang/run/value.hpp"

namespace pinion::compile {

using routine::Register;
using routine::Term;

class Locals {
public:
    using Local = std::size_t;

    /// What is known of a variable at some point of the code.
    struct Binding {
        /// A bit for each form that it may have. The lowest is for none: the routine has not set
        /// it.
        std::uint32_t forms = 0;
        /// Whether it may also have a form from an earlier pass of a loop, which does not read
        /// that.
        bool is_partial = false;
        /// The invariant that it equals, if any.
        Register known = routine::none;
    };

    struct State {
        bool is_reachable = true;
        std::vector<Binding> bindings;

        void include(const State& other);
    };

    /// A label, and what holds on the paths that lead to it.
    struct Join {
        routine::Label label;
        State state{false};
    };

    explicit Locals(routine::Builder& builder) : builder_(builder) {}

    /// One that is set before it is read.
    Local declare();
    /// One that starts without a value. `is_written` says that its elements may be changed.
    Local declare_unset(routine::Failure if_unset, bool is_written);

    void assign(Local local, Term value);
    /// It must have just one form.
    Term read(Local local);

    /// Calls `write` for each way in which those may be set, and gives it whether there are
    /// several.
    void for_each_form(std::span<const Local> locals, const std::function<void(bool)>& write);
    /// The sorts that it may have.
    std::vector<routine::Sort> sorts_of(Local local);

    State& state() { return state_; }
    Binding& binding(Local local);

    Join new_join() { return {builder_.new_label()}; }
    void jump(Join& join);
    void jump_unless(Register condition, Join& join);
    /// Goes on from the join, which is also reached from here.
    void arrive(Join& join);

    /// All that is needed to find a variable's value after a run.
    struct Result {
        Register tag;
        std::vector<Term> forms;

        /// Nothing if the routine has not set it.
        std::optional<Value> value(const routine::Routine& routine,
                                   const routine::Bindings& bindings) const;
    };

    /// Makes outputs of its registers. `is_always_set` says that it has a value at every exit.
    Result as_result(Local local, bool is_always_set);

private:
    struct Entry {
        Register tag;
        routine::Failure if_unset;
        bool is_written = false;
        std::vector<Term> forms;
    };

    bool stays_view(const Entry& entry, const Term& value) const;
    std::size_t form_for(Entry& entry, const Term& value, bool is_view);
    void copy_into(const Term& form, Term value, bool is_view);
    void fork(std::span<const Local> locals, const std::function<void(bool)>& write,
              bool has_forked);

    routine::Builder& builder_;
    std::vector<Entry> entries_;
    State state_;
};

/// The number as a script holds it.
Value value_of_register(const Scalar& number);

}  // namespace pinion::compile
