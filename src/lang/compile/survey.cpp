#include "lang/compile/survey.hpp"

#include <algorithm>

#include "array/operations/table.hpp"

namespace pinion::compile {
namespace {

// `s + a - b` or `a + s`, or the same with products.
std::optional<Contribution> chain_into(const Symbol* total, const Chain& chain) {
    const auto is_sum = [](const Chain::Link& link) {
        return link.symbol.ends_with('+') || link.symbol.ends_with('-');
    };
    const auto is_product = [](const Chain::Link& link) {
        return link.symbol == "*" || link.symbol == ".*";
    };
    const bool adds = std::ranges::all_of(chain.links, is_sum);
    Contribution found{total, adds ? &op::add : &op::multiply, {{chain.first.get()}}};
    for (const Chain::Link& link : chain.links) {
        found.parts.push_back({link.operand.get(), link.symbol.ends_with('-')});
    }
    return adds || std::ranges::all_of(chain.links, is_product) ? std::optional(found)
                                                                : std::nullopt;
}

std::optional<Contribution> call_into(const Symbol* total, const FunctionCall& call) {
    const std::string_view name = call.builtin != nullptr ? call.builtin->row().name : "";
    const bool is_least = name == "min" || name == "binarymin";
    if ((!is_least && name != "max" && name != "binarymax") || !call.named.empty()) {
        return std::nullopt;
    }
    Contribution found{total, is_least ? &op::minimum : &op::maximum, {}};
    for (const ExpressionPtr& argument : call.arguments) {
        found.parts.push_back({argument.get()});
    }
    return found;
}

bool reads_variable(const Expression& expression) {
    bool reads = symbol_of(expression) != nullptr;
    for_each_operand(expression,
                     [&](const Expression& operand) { reads = reads || reads_variable(operand); });
    return reads;
}

bool is_moving(const Subscript& subscript) {
    return !subscript.is_slice && reads_variable(*subscript.start);
}

}  // namespace

void for_each_operand(const Subscript& subscript, const VisitExpression& visit) {
    for (const ExpressionPtr* part : {&subscript.start, &subscript.stop, &subscript.step}) {
        if (*part) {
            visit(**part);
        }
    }
}

void for_each_operand(const std::vector<Subscript>& subscripts, const VisitExpression& visit) {
    for (const Subscript& subscript : subscripts) {
        for_each_operand(subscript, visit);
    }
}

void for_each_operand(const Expression& expression, const VisitExpression& visit) {
    if (const auto* indexing = std::get_if<Indexing>(&expression.form)) {
        visit(*indexing->base);
        for_each_operand(indexing->subscripts, visit);
    } else if (const auto* call = std::get_if<FunctionCall>(&expression.form)) {
        for (const ExpressionPtr& argument : call->arguments) {
            visit(*argument);
        }
        for (const FunctionCall::Named& argument : call->named) {
            visit(*argument.value);
        }
    } else if (const auto* unary = std::get_if<Unary>(&expression.form)) {
        visit(*unary->operand);
    } else if (const auto* chain = std::get_if<Chain>(&expression.form)) {
        visit(*chain->first);
        for (const Chain::Link& link : chain->links) {
            visit(*link.operand);
        }
    }
}

void for_each_operand(const Assignment& assignment, const VisitExpression& visit) {
    visit(*assignment.value);
    for (const Target& target : assignment.targets) {
        for (const std::vector<Subscript>& key : target.path) {
            for_each_operand(key, visit);
        }
        for_each_operand(target.subscripts, visit);
    }
}

const Symbol* symbol_of(const Expression& expression) {
    const auto* variable = std::get_if<Variable>(&expression.form);
    return variable != nullptr ? variable->symbol : nullptr;
}

std::optional<Contribution> as_contribution(const Assignment& assignment) {
    const Target& target = assignment.targets.front();
    const Symbol* const total = target.variable.symbol;
    const Operation* const operation = assignment.operation;
    if (assignment.targets.size() > 1 || !target.subscripts.empty()) {
        return std::nullopt;
    }
    if (operation == &op::add || operation == &op::subtract || operation == &op::multiply) {
        const bool subtracts = operation == &op::subtract;
        return {{total, subtracts ? &op::add : operation, {{assignment.value.get(), subtracts}}}};
    }
    const auto* chain = std::get_if<Chain>(&assignment.value->form);
    const auto* call = std::get_if<FunctionCall>(&assignment.value->form);
    if (operation != nullptr || (chain == nullptr && call == nullptr)) {
        return std::nullopt;
    }
    std::optional<Contribution> found =
        chain != nullptr ? chain_into(total, *chain) : call_into(total, *call);
    const auto is_total = [&](const Contribution::Part& part) {
        return symbol_of(*part.value) == total && !part.is_subtracted;
    };
    return found && std::erase_if(found->parts, is_total) == 1 && !found->parts.empty()
               ? found
               : std::nullopt;
}

Survey& Survey::add(const Statements& body) {
    for (const Statement& statement : body) {
        add(statement);
    }
    return *this;
}

Survey& Survey::add(const Expression& expression) {
    if (const Symbol* symbol = symbol_of(expression)) {
        ++usages_[symbol->slot].reads;
    }
    for_each_operand(expression, [this](const Expression& operand) { add(operand); });
    return *this;
}

Survey& Survey::add_counter(const Symbol& symbol) {
    ++changing(symbol).replacements;
    return *this;
}

Usage& Survey::changing(const Symbol& symbol) {
    Usage& usage = usages_[symbol.slot];
    usage.line = usage.changes() == 0 ? line_ : usage.line;
    return usage;
}

void Survey::add(const Assignment& assignment) {
    for_each_operand(assignment, [this](const Expression& operand) { add(operand); });
    for (const Target& target : assignment.targets) {
        Usage& usage = changing(*target.variable.symbol);
        if (!target.subscripts.empty()) {
            ++usage.writes;
            usage.is_filled = usage.is_filled || std::ranges::any_of(target.subscripts, is_moving);
        } else {
            ++(assignment.operation != nullptr ? usage.updates : usage.replacements);
        }
        usage.additions +=
            assignment.operation == &op::add || assignment.operation == &op::subtract;
    }
    if (const std::optional<Contribution> contribution = as_contribution(assignment)) {
        Usage& usage = usages_[contribution->total->slot];
        const bool is_alike =
            usage.contributions++ == 0 || usage.operation == contribution->operation;
        usage.operation = is_alike ? contribution->operation : nullptr;
        usage.own_reads += assignment.operation == nullptr ? 1 : 0;
    }
}

void Survey::add(const Statement& statement) {
    line_ = statement.line;
    const auto add_if_any = [this](const ExpressionPtr& expression) {
        if (expression) {
            add(*expression);
        }
    };
    const auto add_count = [this](const Variable& counter, const Subscript& range) {
        for_each_operand(range, [this](const Expression& end) { add(end); });
        add_counter(*counter.symbol);
        ++usages_[counter.symbol->slot].reads;
    };
    const auto& form = statement.form;
    if (const auto* assignment = std::get_if<Assignment>(&form)) {
        add(*assignment);
    } else if (const auto* counted = std::get_if<ForRange>(&form)) {
        add_count(counted->counter, counted->range);
        add(counted->body);
    } else if (const auto* over_items = std::get_if<ForEach>(&form)) {
        add(*over_items->items).add_counter(*over_items->item.symbol).add(over_items->body);
    } else if (const auto* repeated = std::get_if<While>(&form)) {
        add(*repeated->condition).add(repeated->body);
    } else if (const auto* parallel = std::get_if<ParFor>(&form)) {
        add(parallel->body);
    } else if (const auto* conditional = std::get_if<If>(&form)) {
        for (const If::Branch& branch : conditional->branches) {
            add_if_any(branch.condition);
            add(branch.body);
        }
    } else if (const auto* jump = std::get_if<Jump>(&form)) {
        add_if_any(jump->value);
        has_continue_ = has_continue_ || jump->flow == Flow::continue_loop;
    } else {
        add_if_any(std::get<ExpressionPtr>(form));
    }
}

}  // namespace pinion::compile
