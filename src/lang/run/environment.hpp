#pragma once

#include <functional>

#include "array/indexing/index.hpp"
#include "lang/functions/function_table.hpp"

namespace pinion {

/// Thrown when a command asks the loop around it to break or to continue.
struct LoopExit {
    bool breaks;
};

/// All that the evaluator needs from the language around it. A deferred array always passes as an
/// Array, never as a Foreign value.
class Environment {
public:
    /// A command of the scripting language; null for none.
    using Command = void*;

    virtual ~Environment() = default;

    virtual Value get(const Foreign& name) = 0;
    /// Gives the variable's new value.
    virtual Foreign set(const Foreign& name, const Value& value) = 0;
    /// Changes the array that `get` has just given, in place if only the variable holds it.
    /// `part` selects the elements that will change, and is read before `change` runs.
    virtual Foreign update(const Foreign& name, Value current, std::span<const Index> part,
                           const std::function<void(Array&)>& change) = 0;

    /// With `only_users`, finds just what may hide one of Pinion's functions.
    virtual Command find_command(const Foreign& name, bool only_users) = 0;
    /// Whether the command takes a variable's name, not its value, as that argument.
    virtual bool takes_name(Command command, std::size_t argument) = 0;
    /// Runs the command that `find_command` finds, or else the handler of unknown commands.
    virtual Value call(const Foreign& name, const List& arguments,
                       std::span<const NamedArgument> named) = 0;

    /// Throws if the script has been cancelled, or has run into a limit.
    virtual void check_interrupt() = 0;
};

}  // namespace pinion
