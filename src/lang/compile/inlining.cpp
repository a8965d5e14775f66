// The lowerer's calls.
//
// A call of a vproc may end in several ways, with results of different types. So it is written
// ahead of its statement, which then reads its results as it does variables. Draws go ahead too, to
// keep their order.

#include <algorithm>

#include "array/operations/table.hpp"
#include "base/scope_exit.hpp"
#include "lang/compile/lowerer.hpp"

namespace pinion::compile {
namespace {

Scalar default_number(const Procedure::Parameter& parameter) {
    const Value value = parameter.default_value->numeric();
    if (value.get_if<Scalar>() == nullptr) {
        throw routine::unsupported("leaves out an argument whose default is no number");
    }
    return value.number();
}

std::string callee_name(const FunctionCall& call) {
    return quote(Value(call.name).text());
}

// A routine copies an array that it passes, where the evaluator can hand it over. So a loop that
// fills a long table by calls is left to the evaluator, or it would take quadratic time.
void require_short_table(routine::Builder& builder, const Term& table) {
    constexpr std::int64_t most_copied = 2048;
    const Register size = routine::size_of(builder, table.shape);
    builder.require(builder.apply(op::less_equal, size, builder.integer(most_copied)),
                    routine::failing_with(routine::unsupported(
                        "passes a long array to a vproc that stores into it")));
}

}  // namespace

Callee Lowerer::resolve(const FunctionCall& call) {
    return imports_.resolve(surroundings_.environment, call, scope_->space);
}

const FunctionCall* Lowerer::as_builtin_call(const Expression& expression) {
    const auto* call = std::get_if<FunctionCall>(&expression.form);
    return call != nullptr && resolve(*call).kind == Callee::Kind::function ? call : nullptr;
}

Locals::Local Lowerer::declare(const Symbol& symbol) {
    const Usage& usage = scope_->survey[symbol];
    const auto if_unset = [symbol,
                           is_outer = can_resume()](const routine::Failure::Details& /*details*/) {
        return is_outer
                   ? routine::unsupported(fmt::format("changes {}, which holds no number or array",
                                                      quote(Value(symbol.name).text())))
                   : unset_variable(symbol);
    };
    scope_->locals[symbol.slot] =
        locals_.declare_unset({if_unset}, usage.updates + usage.writes > 0);
    return local_of(symbol);
}

void Lowerer::call_ahead(const Expression& expression) {
    for_each_operand(expression, [this](const Expression& operand) { call_ahead(operand); });
    const auto* call = std::get_if<FunctionCall>(&expression.form);
    if (call == nullptr) {
        return;
    }
    const Callee callee = resolve(*call);
    const bool draws =
        callee.kind == Callee::Kind::function && call->builtin->nature() == Nature::impure;
    if (!draws && callee.kind != Callee::Kind::procedure) {
        return;
    }
    std::vector<Local> reads;
    for_each_operand(expression, [&](const Expression& operand) { find_reads(operand, reads); });
    std::vector<Local> results;
    for_each_form(reads, [&] {
        if (draws) {
            give(call_builtin(*this, *call), results);
            return;
        }
        if (!call->named.empty()) {
            throw routine::unsupported(
                fmt::format("gives the vproc {} an argument by name", callee_name(*call)));
        }
        std::vector<Term> arguments;
        for (const ExpressionPtr& argument : call->arguments) {
            arguments.push_back(evaluate(*argument));
        }
        write_out(call->name, *callee.procedure, std::move(arguments), results);
    });
    scope_->results[call] = std::move(results);
}

void Lowerer::find_reads(const Expression& expression, std::vector<Local>& reads) const {
    const auto made = scope_->results.find(std::get_if<FunctionCall>(&expression.form));
    const Symbol* const symbol = symbol_of(expression);
    if (made != scope_->results.end()) {
        reads.insert(reads.end(), made->second.begin(), made->second.end());
    } else if (symbol != nullptr && scope_->locals[symbol->slot]) {
        if (std::ranges::find(reads, local_of(*symbol)) == reads.end()) {
            reads.push_back(local_of(*symbol));
        }
    } else {
        for_each_operand(expression,
                         [&](const Expression& operand) { find_reads(operand, reads); });
    }
}

void Lowerer::give(const std::vector<Term>& items, std::vector<Local>& results) {
    if (results.empty()) {
        std::ranges::generate_n(std::back_inserter(results), std::ssize(items),
                                [&] { return locals_.declare(); });
    }
    if (results.size() != items.size()) {
        throw routine::unsupported("gives another number of results than the rest of its vproc");
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        locals_.assign(results[i], items[i]);
    }
}

std::vector<Locals::Local> Lowerer::lower_call(const Foreign& name, const Procedure& procedure,
                                               std::vector<Term> arguments) {
    std::vector<Local> results;
    write_out(name, procedure, std::move(arguments), results);
    return results;
}

void Lowerer::write_out(const Foreign& name, const Procedure& procedure,
                        std::vector<Term> arguments, std::vector<Local>& results) {
    const std::string quoted = quote(Value(name).text());
    for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller) {
        if (&scope->script == procedure.script.get()) {
            throw routine::unsupported(fmt::format("calls {} from within itself", quoted));
        }
    }
    if (procedure.takes_rest) {
        throw routine::unsupported(fmt::format("calls {}, which takes args", quoted));
    }
    if (!procedure.takes(arguments.size())) {
        throw Error({"USAGE"}, "wrong # args: {} takes {} but is given {}", quoted,
                    procedure.parameters.size(), arguments.size());
    }
    for (std::size_t i = arguments.size(); i < procedure.parameters.size(); ++i) {
        arguments.push_back(constant_term(builder_, default_number(procedure.parameters[i])));
    }

    const Script& script = *procedure.script;
    Join end = locals_.new_join();
    Scope scope{script, procedure.space, Survey(script).add(script.body), scope_, &procedure};
    scope.locals.resize(script.symbols.size());
    scope.arguments.resize(script.symbols.size());
    scope.after_call = &end;
    scope.given = &results;
    Scope* const caller = std::exchange(scope_, &scope);
    const std::size_t place = builder_.place();
    place_.lines.push_back({name, 1});
    const ScopeExit leave([&] {
        scope_ = caller;
        place_.lines.pop_back();
        builder_.set_place(place);
    });
    note_place();
    for (const std::unique_ptr<Symbol>& symbol : script.symbols) {
        if (symbol->is_local && scope.survey[*symbol].changes() > 0) {
            declare(*symbol);
        }
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Symbol* const symbol = procedure.parameters[i].symbol;
        if (symbol != nullptr && scope.locals[symbol->slot]) {
            if (builder_.is_serial() && scope.survey[*symbol].is_filled) {
                require_short_table(builder_, arguments[i]);
            }
            locals_.assign(local_of(*symbol), std::move(arguments[i]));
        } else if (symbol != nullptr) {
            scope.arguments[symbol->slot] = std::move(arguments[i]);
        }
    }
    lower(script.body, true);
    if (locals_.state().is_reachable) {
        builder_.exit(routine::failing_with(
            Error({"VALUE", "EMPTY"}, "{} has ended without a value", quoted)));
        locals_.state().is_reachable = false;
    }
    locals_.arrive(end);
}

std::vector<Term> Lowerer::evaluate_items(const Expression& expression) {
    const auto* call = std::get_if<FunctionCall>(&expression.form);
    return call != nullptr ? items_of(*call) : std::vector{evaluate(expression)};
}

std::vector<Term> Lowerer::items_of(const FunctionCall& call) {
    std::vector<Term> items;
    if (const auto made = scope_->results.find(&call); made != scope_->results.end()) {
        for (const Local result : made->second) {
            items.push_back(locals_.read(result));
        }
        return items;
    }
    const Callee::Kind kind = resolve(call).kind;
    if (kind == Callee::Kind::function) {
        return call_builtin(*this, call);
    }
    if (kind != Callee::Kind::list || call.arguments.size() < 2 || !call.named.empty()) {
        throw routine::unsupported(
            fmt::format("calls {}, which is not a vproc or a function", callee_name(call)));
    }
    for (const ExpressionPtr& argument : call.arguments) {
        items.push_back(evaluate(*argument));
    }
    return items;
}

Term Lowerer::evaluate(const FunctionCall& call) {
    const std::vector<Term> items = items_of(call);
    return items.size() == 1 ? items[0] : vector_of(builder_, items);
}

}  // namespace pinion::compile
