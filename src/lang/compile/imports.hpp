#pragma once

// What a routine takes from the script around it. It was made for values of certain types and for
// certain vprocs, and serves again only while they are the same.

#include <deque>

#include "array/machine/executable.hpp"
#include "array/routine/term.hpp"
#include "lang/run/caller.hpp"
#include "lang/run/frame.hpp"

namespace pinion::compile {

using routine::Register;
using routine::Term;

/// The run of a script that has come to a loop.
struct Running {
    const Script& script;
    Frame& frame;
    Caller& caller;
    /// The line that an error will be said to come from.
    std::size_t& line;
};

struct Surroundings {
    Environment& environment;
    /// Where the outermost calls are looked up.
    Environment::Space space;
    /// Null if the routine is no part of a script.
    Frame* frame = nullptr;
    /// Values that no variable holds.
    std::span<const Value> arguments;
    /// Whether a variable that has a trace counts as one without a value.
    bool minds_traces = false;
};

/// An argument, or a variable or an item of one.
struct Source {
    /// One of the frame's; or else `global`, or else `argument`.
    const Symbol* symbol = nullptr;
    std::optional<Foreign> global;
    std::size_t argument = 0;
    std::vector<std::string> keys;

    /// Null for an argument.
    const Foreign* name() const {
        if (symbol != nullptr) {
            return &symbol->name;
        }
        return global ? & global.value() : nullptr;
    }
    bool is_same(const Source& other) const;
};

enum class Use : std::uint8_t {
    read,
    /// The first value of a variable that the routine assigns to.
    start,
    /// An array whose elements it changes, or only adds to.
    write,
    tally,
};

class Imports {
public:
    /// All that a routine depends on in a value.
    struct Form {
        DType type;
        /// 0 for a single value.
        std::size_t rank;
        Mark mark;
        bool may_be_mask;
        /// Whether it is a single value that stays in its buffer, since reading it would wait.
        bool is_pending;
        routine::WholeItems whole_items;

        bool operator==(const Form& other) const = default;
    };

    struct Import {
        Source source;
        Use use;
        /// Nothing if there is no value, or one that is neither a number nor an array.
        std::optional<Form> form;
        /// A single value that is pending is a view.
        Term term;
        /// The registers that get the layout of an array.
        Register offset = routine::none;
        std::vector<Register> strides;
        /// For a tally, the buffer for reals, once there is one. That of the term is for integers.
        routine::BufferId real_tally = routine::none;
    };

    Imports() = default;
    explicit Imports(const Surroundings& surroundings) : space_(surroundings.space) {}

    /// The value as a number or an array, without taking note of it.
    static std::optional<Value> fetch(const Surroundings& surroundings, const Source& source);

    /// With `type`, an array is to be converted to that.
    Import& add(routine::Builder& builder, const Surroundings& surroundings, const Source& source,
                Use use, std::optional<DType> type = {});

    /// What a call runs. The call must last as long as the script, or as a vproc found earlier.
    Callee resolve(Environment& environment, const FunctionCall& call, Environment::Space space);

    /// Sets the routine's invariants, inputs and arrays. Gives whether it serves.
    bool bind(const Surroundings& surroundings, const routine::Routine& routine,
              routine::Bindings& bindings) const;

    /// Whether one of those variables has a second name among them or the imports.
    bool has_alias(const Surroundings& surroundings, std::span<const Symbol* const> changed) const;

    /// The register of a variable that has been added as a number; `none` if that is pending.
    Register number_of(const Symbol& symbol) const;

    const std::deque<Import>& all() const { return imports_; }

private:
    /// The kind of a callee, and for a vproc its serial number and its namespace.
    using Identity = std::tuple<Callee::Kind, std::uint64_t, Environment::Space>;
    static Identity identity_of(const Callee& callee);

    struct Call {
        const FunctionCall* call;
        Environment::Space space;
        Identity callee;
    };

    Environment::Space space_ = nullptr;
    std::deque<Import> imports_;
    std::vector<Call> calls_;
};

/// In a tiled job, refuses a parallel routine whose result would depend on how the data is cut.
void check_slabs(std::string_view user, const routine::Bindings& bindings, bool draws);

/// Has the variable let go of all that it shares, so that its array can change in place. `bound` is
/// that array, and becomes the one to change.
void take_target(Frame& frame, const Symbol& symbol, std::optional<Array>& bound);

}  // namespace pinion::compile
