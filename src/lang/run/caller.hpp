#pragma once

#include "lang/run/linker.hpp"

namespace pinion {

struct Run;

/// Makes the calls of one script: those that it spells out, and those of the functions that it
/// gives other functions by name.
class Caller {
public:
    Caller(Run& run, const Dialect& dialect, Environment::Space space)
        : run_(run), dialect_(dialect), space_(space) {}

    Run& run() const { return run_; }
    const Dialect& dialect() const { return dialect_; }
    Environment::Space space() const { return space_; }

    /// What a call of `name` runs.
    struct Found {
        Foreign name;
        const Builtin* builtin;
        Environment::Command command;
        Linked::Target target;
    };
    Found find(const std::string& name, std::size_t arguments);

    Value call(const std::string& name, List arguments);

    Value call_function(const Builtin& builtin, List positional,
                        std::span<const NamedArgument> named);
    Value call_procedure(const Foreign& name, const Linked& callee, List arguments);
    Value call_command(const Foreign& name, const List& arguments,
                       std::span<const NamedArgument> named);

private:
    Run& run_;
    const Dialect& dialect_;
    Environment::Space space_;
};

/// Calls a function from outside any script. `bound` is what `Builtin::bind` gave.
Value call_alone(const Builtin& builtin, const List& bound, const Dialect& dialect,
                 Environment& environment);

}  // namespace pinion
