// The evaluator's expressions.

#include <algorithm>

#include "base/error.hpp"
#include "lang/run/evaluator.hpp"
#include "lang/slabs/follow.hpp"

namespace pinion {
namespace {

Index index_from(const Value& value) {
    const Value numeric = value.numeric();
    const auto* array = numeric.get_if<Array>();
    const auto* number = numeric.get_if<Scalar>();
    if (number != nullptr && number->type() == DType::boolean) {
        return Array(*number);
    }
    if (array != nullptr && (!array->is_scalar() || array->type() == DType::boolean)) {
        return *array;
    }
    return numeric.integer();
}

// These two are kept apart, so that they add nothing to the stack frames of ordinary work.
[[gnu::noinline]] Value follow(const Unary& unary, const Value& operand, const Dialect& dialect) {
    return slabs::follow_call(*slabs::Tracker::current(), unary.name, {}, {operand},
                              [&](const List& given) { return unary.apply(given[0], dialect); });
}

[[gnu::noinline]] Value follow(const Chain::Link& link, const Value& left, const Value& right,
                               const Dialect& dialect) {
    return slabs::follow_call(
        *slabs::Tracker::current(), link.symbol, {}, {left, right},
        [&](const List& given) { return link.apply(given[0], given[1], dialect); });
}

template <class Operator, class... Operands>
Value operate(const Operator& which, const Dialect& dialect, const Operands&... operands) {
    return slabs::Tracker::current() != nullptr ? follow(which, operands..., dialect)
                                                : which.apply(operands..., dialect);
}

}  // namespace

Value Evaluator::evaluate(const Expression& expression) {
    return std::visit([this](const auto& form) { return evaluate(form); }, expression.form);
}

Value Evaluator::evaluate(const Value& constant) {
    return constant;
}

Value Evaluator::evaluate(const Variable& variable) {
    if (variable.place == variable.symbol->last_read && !batch_.empty()) {
        batch_.drop(variable.symbol);
    }
    return environment_.get(variable.symbol->name);
}

Value Evaluator::evaluate(const Unary& unary) {
    return operate(unary, dialect_, evaluate(*unary.operand));
}

Value Evaluator::evaluate(const Chain& chain) {
    Value result = evaluate(*chain.first);
    for (std::size_t i = 0; i + 1 < chain.links.size(); ++i) {
        result = operate(chain.links[i], dialect_, result, evaluate(*chain.links[i].operand));
    }
    return operate(chain.links.back(), dialect_, result, evaluate(*chain.links.back().operand));
}

std::vector<Index> Evaluator::evaluate(const std::vector<Subscript>& subscripts) {
    const auto bound = [this](const ExpressionPtr& end, bool has_minus) -> std::optional<Bound> {
        if (!end) {
            return std::nullopt;
        }
        const std::int64_t position = evaluate(*end).integer();
        return dialect_.wraps_negative_ends ? Bound::by_sign(position) : Bound{position, has_minus};
    };
    std::vector<Index> indices;
    indices.reserve(subscripts.size());
    for (const Subscript& subscript : subscripts) {
        if (subscript.is_slice) {
            indices.emplace_back(Slice{bound(subscript.start, subscript.starts_from_back),
                                       bound(subscript.stop, subscript.stops_from_back),
                                       subscript.step ? evaluate(*subscript.step).integer() : 1,
                                       !dialect_.wraps_negative_ends});
        } else {
            indices.push_back(index_from(evaluate(*subscript.start)));
        }
    }
    return indices;
}

Value Evaluator::evaluate(const Indexing& indexing) {
    if (slabs::Tracker* tracker = slabs::Tracker::current()) {
        const Value base = evaluate(*indexing.base);
        return slabs::follow_selection(*tracker, base, evaluate(indexing.subscripts), dialect_);
    }
    const Array array = evaluate(*indexing.base).array();
    const std::vector<Index> indices = evaluate(indexing.subscripts);
    const Array part = select(array, indices);
    return part.is_scalar() ? plain(part) : selection(part, dialect_);
}

std::vector<NamedArgument> Evaluator::named_arguments(const FunctionCall& call) {
    std::vector<NamedArgument> named;
    named.reserve(call.named.size());
    for (const FunctionCall::Named& argument : call.named) {
        named.push_back({argument.name, evaluate(*argument.value)});
    }
    return named;
}

Value Evaluator::evaluate(const FunctionCall& call) {
    const Builtin* builtin = call.builtin;
    if (builtin == nullptr || builtin->row().origin == Origin::pinion) {
        Environment::Command command = environment_.find_command(call.name, builtin != nullptr);
        if (command != nullptr || builtin == nullptr) {
            return call_command(command, call);
        }
    }
    List positional;
    positional.reserve(std::max(call.arguments.size(), builtin->parameters().size()));
    for (const ExpressionPtr& argument : call.arguments) {
        positional.push_back(evaluate(*argument));
    }
    const std::optional<List> bound =
        builtin->bind(std::move(positional), named_arguments(call), dialect_);
    if (!bound) {
        throw Error({"USAGE"}, "wrong # args: should be \"{}\"", builtin->call_usage());
    }
    return builtin->call(*bound, dialect_);
}

Value Evaluator::call_command(Environment::Command command, const FunctionCall& call) {
    // Evaluating an argument may run a script that deletes the command, so ask it first.
    std::vector<bool> by_name;
    for (const ExpressionPtr& argument : call.arguments) {
        by_name.push_back(std::holds_alternative<Variable>(argument->form) &&
                          environment_.takes_name(command, by_name.size()));
    }
    List arguments;
    arguments.reserve(call.arguments.size());
    for (const ExpressionPtr& argument : call.arguments) {
        arguments.push_back(by_name[arguments.size()]
                                ? std::get<Variable>(argument->form).symbol->name
                                : evaluate(*argument));
    }
    const std::vector<NamedArgument> named = named_arguments(call);
    batch_.flush("a Tcl command is called",
                 arguments.empty() ? nullptr : arguments.back().get_if<Array>());
    return environment_.call(call.name, arguments, named);
}

}  // namespace pinion
