// The evaluator's calls.

#include <algorithm>

#include "base/scope_exit.hpp"
#include "lang/run/evaluator.hpp"

namespace pinion {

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
        target = run_.fresh_linker().target_of(call, command);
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
    arguments.reserve(call.arguments.size());
    for (const ExpressionPtr& argument : call.arguments) {
        arguments.push_back(evaluate(*argument));
    }
    return arguments;
}

std::vector<NamedArgument> Evaluator::named_arguments(const FunctionCall& call,
                                                      const Builtin* builtin) {
    const auto value_of = [&](const FunctionCall::Named& argument) {
        if (builtin == nullptr) {
            return evaluate(*argument.value);
        }
        const auto& all = builtin->parameters();
        const auto found = std::ranges::find(all, argument.name, &Builtin::Parameter::name);
        return argument_for(builtin->row().names, static_cast<std::size_t>(found - all.begin()),
                            *argument.value);
    };
    std::vector<NamedArgument> named;
    named.reserve(call.named.size());
    for (const FunctionCall::Named& argument : call.named) {
        named.push_back({argument.name, value_of(argument)});
    }
    return named;
}

// Where a function is expected, a name stands for itself, unless a variable holds what is meant.
Value Evaluator::argument_for(const NameParameters& names, std::size_t place,
                              const Expression& argument) {
    const std::uint32_t bit = place < 32 ? 1U << place : 0;
    const auto* variable = std::get_if<Variable>(&argument.form);
    if (variable != nullptr && ((names.always | names.unless_variable) & bit) != 0) {
        const std::optional<Value> held = frame_.find(*variable->symbol);
        if (!held || ((names.always & bit) != 0 && !is_name(*held))) {
            return variable->symbol->name;
        }
    }
    return evaluate(argument);
}

Value Evaluator::call_function(const FunctionCall& call) {
    const Builtin& builtin = *call.builtin;
    List positional;
    positional.reserve(std::max(call.arguments.size(), builtin.parameters().size()));
    for (const ExpressionPtr& argument : call.arguments) {
        positional.push_back(argument_for(builtin.row().names, positional.size(), *argument));
    }
    return caller_.call_function(builtin, std::move(positional), named_arguments(call, &builtin));
}

Value Evaluator::call_procedure(const FunctionCall& call, const Linked& callee) {
    // The linker keeps what it has found while the arguments run, too.
    List arguments;
    {
        ++run_.depth;
        const ScopeExit leave([&] { --run_.depth; });
        arguments = arguments_of(call);
    }
    return caller_.call_procedure(call.name, callee, std::move(arguments));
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
    return caller_.call_command(call.name, arguments, named_arguments(call, nullptr));
}

}  // namespace pinion
