#include "lang/run/caller.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/scope_exit.hpp"
#include "base/system.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/selection.hpp"

namespace pinion {
namespace {

void pass_arguments(const Procedure& procedure, List arguments, Frame& frame) {
    for (std::size_t i = 0; i < procedure.parameters.size(); ++i) {
        const Procedure::Parameter& parameter = procedure.parameters[i];
        if (parameter.symbol == nullptr) {
            continue;
        }
        const auto given = static_cast<std::ptrdiff_t>(std::min(i, arguments.size()));
        if (procedure.takes_rest && i + 1 == procedure.parameters.size()) {
            frame.write({parameter.symbol}, List(arguments.begin() + given, arguments.end()));
        } else {
            frame.write({parameter.symbol},
                        i < arguments.size() ? std::move(arguments[i]) : *parameter.default_value);
        }
    }
}

std::optional<Value> call_on_selections(const Builtin& builtin, const List& arguments,
                                        bool has_one_argument, Caller& caller) {
    if (builtin.nature() == Nature::elementwise) {
        return map_selections(arguments,
                              [&](const List& whole) { return builtin.call(whole, caller); });
    }
    const auto* items = arguments.front().get_if<List>();
    const Value& first = items != nullptr && !items->empty() ? items->front() : arguments.front();
    return has_one_argument && is_selection(first)
               ? reduce_selection(builtin.row().name, **first.get_if<SelectionPtr>())
               : std::nullopt;
}

}  // namespace

Caller::Found Caller::find(const std::string& name, std::size_t arguments) {
    Environment& environment = run_.environment;
    FunctionCall call{environment.exported(name), environment.find_function(name), {}, {}};
    call.arguments.resize(arguments);
    Environment::Command command = environment.find_command(call, space_);
    const bool is_function = command == nullptr && call.builtin != nullptr;
    return {call.name, call.builtin, command,
            is_function ? Linked::Target{Callee::Kind::function}
                        : run_.fresh_linker().find_target(call, command)};
}

Value Caller::call(const std::string& name, List arguments) {
    const Found found = find(name, arguments.size());
    switch (found.target.kind) {
        case Callee::Kind::function:
            return call_function(*found.builtin, std::move(arguments), {});
        case Callee::Kind::procedure:
            return call_procedure(found.name, *found.target.linked, std::move(arguments));
        default:
            return call_command(found.name, arguments, {});
    }
}

Value Caller::call_function(const Builtin& builtin, List positional,
                            std::span<const NamedArgument> named) {
    const bool has_selection = std::any_of(positional.begin(), positional.end(), is_selection);
    const bool has_one_argument = positional.size() == 1 && named.empty();
    const std::optional<List> bound = builtin.bind(std::move(positional), named, dialect_);
    if (!bound) {
        throw Error({"USAGE"}, "wrong # args: should be \"{}\"", builtin.call_usage());
    }
    if (has_selection) {
        if (std::optional<Value> result =
                call_on_selections(builtin, *bound, has_one_argument, *this)) {
            return std::move(*result);
        }
    }
    run_.effects += builtin.nature() == Nature::impure ? 1 : 0;
    return builtin.call(*bound, *this);
}

Value Caller::call_procedure(const Foreign& name, const Linked& callee, List arguments) {
    ++run_.depth;
    const ScopeExit leave([&] { --run_.depth; });
    run_.environment.check_depth(run_.depth);
    check_stack();
    run_.tick();

    std::size_t line = 1;
    Evaluator evaluator(run_, *callee.procedure->script, &callee, line);
    pass_arguments(*callee.procedure, std::move(arguments), evaluator.frame());
    try {
        return evaluator.run(false);
    } catch (...) {
        std::rethrow_exception(run_.environment.failure_in(name, line));
    }
}

Value Caller::call_command(const Foreign& name, const List& arguments,
                           std::span<const NamedArgument> named) {
    for (const Value& argument : arguments) {
        add_to_batch(run_.batch, argument);
    }
    run_.batch.hand_over("a Tcl command is called");
    ++run_.effects;
    run_.is_linker_stale = true;
    return run_.environment.call(name, arguments, named);
}

Value call_alone(const Builtin& builtin, const List& bound, const Dialect& dialect,
                 Environment& environment) {
    Run run(environment);
    Caller caller(run, dialect, nullptr);
    return builtin.call(bound, caller);
}

}  // namespace pinion
