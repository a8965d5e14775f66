#pragma once

#include <exception>
#include <functional>

#include "array/indexing/index.hpp"
#include "lang/parse/syntax.hpp"

namespace pinion {

/// Thrown when a command asks the loop around it to break or to continue.
struct LoopExit {
    bool breaks;
};

/// A vproc.
struct Procedure final : Counted {
    struct Parameter {
        /// Null if the body never names it.
        const Symbol* symbol;
        std::optional<Value> default_value;
    };

    Ref<Script> script;
    std::vector<Parameter> parameters;
    /// Whether the last parameter is `args`.
    bool takes_rest = false;
    /// The namespace in which its calls are looked up.
    void* space = nullptr;
    /// Tells it from the thread's other vprocs, past and present.
    std::uint64_t serial = next_serial();
    /// Its forms for `each`.
    Ref<Counted> compiled;

    static std::uint64_t next_serial();
    bool takes(std::size_t arguments) const;
};

/// What a call runs.
struct Callee {
    enum class Kind : std::uint8_t {
        /// One of Pinion's functions.
        function,
        /// Tcl's own `list`.
        list,
        /// A vproc that has no trace on it.
        procedure,
        command,
    };

    Kind kind;
    Ref<Procedure> procedure;
};

/// All that the evaluator needs from the language around it. A deferred array or a pending number
/// passes as an Array, not as a Foreign value.
class Environment {
public:
    /// A command of the scripting language; null for none.
    using Command = void*;
    /// A namespace; null for the current one.
    using Space = void*;

    virtual ~Environment() = default;

    virtual Value get(const Foreign& name) = 0;
    /// The same, but nothing for a variable that is not set.
    virtual std::optional<Value> find(const Foreign& name) = 0;
    /// The same, to pass to `update`. Here a deferred array is a Foreign value too, so that the
    /// variable's own value can change, and does not go on holding the old array.
    virtual std::optional<Value> find_target(const Foreign& name) = 0;
    /// Gives the variable's new value.
    virtual Foreign set(const Foreign& name, const Value& value) = 0;
    /// Changes the array that `find_target` has just given, in place if only the variable holds it.
    /// `part` selects the elements that will change, and is read before `change` runs.
    virtual Foreign update(const Foreign& name, Value current, std::span<const Index> part,
                           const std::function<void(Array&)>& change) = 0;
    /// Whether a script watches the variable.
    virtual bool is_traced(const Foreign& name) = 0;
    /// Whether one of the `others`, which may include it, is a second name of that variable.
    virtual bool has_alias(const Foreign& name, std::span<const Foreign> others) = 0;

    /// Whether the variable is one of Tcl's arrays, whose elements are variables themselves.
    virtual bool is_tcl_array(const Foreign& name) = 0;
    /// The item of a dict.
    virtual Value item(const Foreign& dict, const std::string& key) = 0;
    /// The same, but nothing if there is none.
    virtual std::optional<Value> find_item(const Foreign& dict, const std::string& key) = 0;
    /// The dict with that item; nothing stands for an empty dict. It has just been read from the
    /// `variable`, or if that is null from a slot, and changes in place if nothing else holds it.
    virtual Foreign with_item(const Foreign* variable, const std::optional<Value>& dict,
                              std::span<const std::string> keys, const Value& item) = 0;

    /// The value as a variable or a command would get it.
    virtual Foreign exported(const Value& value) = 0;

    /// The row of that name; null if there is none.
    virtual const Builtin* find_function(std::string_view name) = 0;
    /// The command that a call runs in place of its function, or if it has none.
    virtual Command find_command(const FunctionCall& call, Space space) = 0;
    virtual Callee identify(Command command) = 0;
    /// Whether the command takes a variable's name, not its value, as that argument.
    virtual bool takes_name(Command command, std::size_t argument) = 0;
    /// Runs the command that `find_command` finds, or else the handler of unknown commands.
    virtual Value call(const Foreign& name, const List& arguments,
                       std::span<const NamedArgument> named) = 0;

    /// Throws if calls may not nest so deep.
    virtual void check_depth(std::size_t depth) = 0;
    /// The exception that is being handled, as from that line of a vproc.
    virtual std::exception_ptr failure_in(const Foreign& name, std::size_t line) = 0;

    /// Throws if the script has been cancelled, or has run into a limit. Gives whether a handler
    /// may have run.
    virtual bool check_interrupt() = 0;
};

}  // namespace pinion
