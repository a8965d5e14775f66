#pragma once

// Finding out whether a vproc is closed: whether it names no variable but its own, and calls
// nothing but Pinion's functions, `list` and closed vprocs. Nothing can see such a vproc's
// variables, so it runs inside its caller's evaluator, and its work fuses with the caller's.

#include <list>
#include <map>
#include <vector>

#include "lang/run/environment.hpp"

namespace pinion {

/// A closed script, with what each of its calls runs.
struct Linked {
    struct Target {
        Callee::Kind kind;
        /// For a vproc.
        const Linked* linked = nullptr;
    };

    /// Null for a vproc that Tcl has called.
    Ref<Procedure> procedure;
    /// By the site of the call.
    std::vector<Target> targets;
};

/// Names bind late, so what it has found lasts only until Tcl code runs.
class Linker {
public:
    explicit Linker(Environment& environment) : environment_(environment) {}

    /// The body of the vproc that Tcl is running, if that is closed; else null.
    const Linked* link(const Script& script);

    /// What a call from a script that is not closed runs. A vproc that is not closed is a command.
    Linked::Target target_of(const FunctionCall& call, Environment::Command command);
    /// The same for a call that is no part of a script, and so is not remembered.
    Linked::Target find_target(const FunctionCall& call, Environment::Command command);

    /// With `is_in_use`, what it has given stays valid until it forgets without that.
    void forget(bool is_in_use);

private:
    bool link_calls(const Script& script, Environment::Space space, Linked& linked);
    const Linked* link_all(const Ref<Procedure>& procedure, const Script& script);

    Environment& environment_;
    /// By the procedure, or null.
    std::map<const Procedure*, Linked> linked_;
    std::list<std::map<const Procedure*, Linked>> forgotten_;
    std::map<const FunctionCall*, Linked::Target> targets_;
    /// Those in `linked_` whose calls have yet to be looked at.
    std::vector<Linked*> unlinked_;
};

}  // namespace pinion
