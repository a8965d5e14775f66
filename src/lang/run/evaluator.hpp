#pragma once

#include <chrono>

#include "array/indexing/index.hpp"
#include "lang/parse/syntax.hpp"
#include "lang/run/batch.hpp"
#include "lang/run/environment.hpp"

namespace pinion {

/// One run of a script. Statements are in execute.cpp, and expressions in evaluate.cpp.
class Evaluator {
public:
    Evaluator(Environment& environment, const Dialect& dialect)
        : environment_(environment), dialect_(dialect) {}

    /// Gives the last statement's value. Whatever happens, the work of the statements that ran is
    /// queued before this returns.
    Value run(const Script& script);

    /// The line of the statement that ran last.
    std::size_t line() const { return line_; }

private:
    /// What follows a statement.
    struct Context {
        /// Whether its value is the script's.
        bool gives_result;
        /// Whether it ends its block, so that nothing can merge with it.
        bool is_last;
    };

    Flow execute(const Statements& body, bool gives_result);
    Flow execute(const ExpressionPtr& expression, Context context);
    Flow execute(const Assignment& assignment, Context context);
    Flow execute(const ForRange& loop, Context context);
    Flow execute(const ForEach& loop, Context context);
    Flow execute(const While& loop, Context context);
    Flow execute(const If& conditional, Context context);
    Flow execute(const Jump& jump, Context context);

    /// Runs one pass of a loop; gives what the loop ends with, or nothing if it goes on.
    std::optional<Flow> pass(const Statements& body);
    void check_interrupt();
    bool holds(const Expression& condition);
    Foreign set(const Variable& variable, const Value& value);
    /// `is_last` says that no statement follows for the store to merge with.
    Foreign store(const Target& target, const Operation* operation, Value&& value, bool is_last);
    void share_out(const Assignment& assignment, const Value& value);

    Value evaluate(const Expression& expression);
    Value evaluate(const Value& constant);
    Value evaluate(const Variable& variable);
    Value evaluate(const Indexing& indexing);
    Value evaluate(const FunctionCall& call);
    Value evaluate(const Unary& unary);
    Value evaluate(const Chain& chain);
    std::vector<Index> evaluate(const std::vector<Subscript>& subscripts);
    Value call_command(Environment::Command command, const FunctionCall& call);
    std::vector<NamedArgument> named_arguments(const FunctionCall& call);

    Environment& environment_;
    const Dialect& dialect_;
    Batch batch_;
    Value result_;
    std::size_t line_ = 1;
    std::size_t passes_ = 0;
    std::size_t passes_per_check_ = 1;
    std::chrono::steady_clock::time_point last_check_;
};

}  // namespace pinion
