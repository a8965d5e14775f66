// The evaluator's calls.

#include <algorithm>

#include "base/error.hpp"
#include "base/scope_exit.hpp"
#include "base/system.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/run/selection.hpp"

namespace pinion {
namespace {

// Tcl's values are complete, so the work that is waiting is done first: all of it, by one plan.
Foreign export_items(Run& run, const Value& value) {
    const auto is_deferred = [](const Value& item) {
        return item.get_if<Array>() != nullptr && item.get_if<Array>()->is_deferred();
    };
    const auto* items = value.get_if<List>();
    if (items != nullptr && std::any_of(items->begin(), items->end(), is_deferred)) {
        add_to_batch(run.batch, value);
        run.batch.hand_over("its result goes into a list");
    }
    return run.environment.exported(value);
}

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
                                        bool has_one_argument, const Dialect& dialect) {
    if (builtin.nature() == Nature::elementwise) {
        return map_selections(arguments,
                              [&](const List& whole) { return builtin.call(whole, dialect); });
    }
    const auto* items = arguments.front().get_if<List>();
    const Value& first = items != nullptr && !items->empty() ? items->front() : arguments.front();
    return has_one_argument && is_selection(first)
               ? reduce_selection(builtin.row().name, **first.get_if<SelectionPtr>())
               : std::nullopt;
}

}  // namespace

Value Evaluator::evaluate(const FunctionCall& call) {
    return this->call(call, false);
}

Value Evaluator::evaluate_items(const Expression& expression) {
    const auto* form = std::get_if<FunctionCall>(&expression.form);
    return form != nullptr ? call(*form, true) : evaluate(expression);
}

Value Evaluator::call(const FunctionCall& call, bool keeps_items) {
    Linked::Target target{Callee::Kind::function};
    Environment::Command command = nullptr;
    if (linked_ != nullptr) {
        target = linked_->targets[call.site];
    } else if (command = run_.environment.find_command(call, nullptr);
               command != nullptr || call.builtin == nullptr) {
        if (std::exchange(run_.is_linker_stale, false)) {
            run_.linker.forget(run_.depth > 0);
        }
        target = run_.linker.target_of(call, command);
    }
    if (target.kind == Callee::Kind::function) {
        Value result = call_function(call);
        if (const auto* array = result.get_if<Array>();
            array != nullptr && call.builtin->nature() != Nature::elementwise) {
            free_operands_of(*array);
        }
        return result;
    }
    if (target.kind == Callee::Kind::command) {
        return call_command(call, command);
    }
    Value result = target.kind == Callee::Kind::list ? arguments_of(call)
                                                     : call_procedure(call, *target.linked);
    const auto* items = result.get_if<List>();
    // To Tcl, a list of one item may be that item.
    const bool stays = items != nullptr
                           ? keeps_items && items->size() > 1
                           : result.get_if<std::string>() == nullptr && !result.is_absent();
    return stays ? std::move(result) : export_items(run_, result);
}

List Evaluator::arguments_of(const FunctionCall& call) {
    List arguments;
    arguments.reserve(std::max(call.arguments.size(),
                               call.builtin != nullptr ? call.builtin->parameters().size() : 0));
    for (const ExpressionPtr& argument : call.arguments) {
        arguments.push_back(evaluate(*argument));
    }
    return arguments;
}

std::vector<NamedArgument> Evaluator::named_arguments(const FunctionCall& call) {
    std::vector<NamedArgument> named;
    named.reserve(call.named.size());
    for (const FunctionCall::Named& argument : call.named) {
        named.push_back({argument.name, evaluate(*argument.value)});
    }
    return named;
}

Value Evaluator::call_function(const FunctionCall& call) {
    const Builtin& builtin = *call.builtin;
    List positional = arguments_of(call);
    const bool has_selection = std::any_of(positional.begin(), positional.end(), is_selection);
    const std::optional<List> bound =
        builtin.bind(std::move(positional), named_arguments(call), dialect_);
    if (!bound) {
        throw Error({"USAGE"}, "wrong # args: should be \"{}\"", builtin.call_usage());
    }
    if (has_selection) {
        const bool has_one_argument = call.arguments.size() == 1 && call.named.empty();
        if (std::optional<Value> result =
                call_on_selections(builtin, *bound, has_one_argument, dialect_)) {
            return std::move(*result);
        }
    }
    run_.effects += builtin.nature() == Nature::impure ? 1 : 0;
    return builtin.call(*bound, dialect_);
}

Value Evaluator::call_procedure(const FunctionCall& call, const Linked& callee) {
    // The linker keeps what it has found while the arguments run, too.
    ++run_.depth;
    const ScopeExit leave([&] { --run_.depth; });
    List arguments = arguments_of(call);
    run_.environment.check_depth(run_.depth);
    check_stack();
    run_.tick();

    std::size_t line = 1;
    Evaluator evaluator(run_, *callee.procedure->script, &callee, line);
    pass_arguments(*callee.procedure, std::move(arguments), evaluator.frame());
    try {
        return evaluator.run(false);
    } catch (...) {
        std::rethrow_exception(run_.environment.failure_in(call.name, line));
    }
}

Value Evaluator::call_command(const FunctionCall& call, Environment::Command command) {
    // Evaluating an argument may run a script that deletes the command, so ask it first.
    std::vector<bool> by_name;
    for (const ExpressionPtr& argument : call.arguments) {
        by_name.push_back(std::holds_alternative<Variable>(argument->form) &&
                          run_.environment.takes_name(command, by_name.size()));
    }
    List arguments;
    arguments.reserve(call.arguments.size());
    for (const ExpressionPtr& argument : call.arguments) {
        arguments.push_back(by_name[arguments.size()]
                                ? std::get<Variable>(argument->form).symbol->name
                                : evaluate(*argument));
    }
    const std::vector<NamedArgument> named = named_arguments(call);
    for (const Value& argument : arguments) {
        add_to_batch(run_.batch, argument);
    }
    run_.batch.hand_over("a Tcl command is called");
    ++run_.effects;
    run_.is_linker_stale = true;
    return run_.environment.call(call.name, arguments, named);
}

}  // namespace pinion
