#pragma once

#include <chrono>

#include "lang/run/caller.hpp"
#include "lang/run/frame.hpp"
#include "lang/run/linker.hpp"

namespace pinion {

class SymbolicCounter;
struct Counter;

/// Where a compiled loop has stopped in a block: at a statement, or somewhere inside it.
struct Position {
    std::size_t statement;
    /// Inside an `if`, the branch. Inside a `for`, the rest of its range.
    std::size_t branch = 0;
    std::int64_t last = 0;
    std::int64_t step = 0;
};

/// From the outermost block in.
using Path = std::vector<Position>;

/// What a script shares with the closed vprocs that it calls.
struct Run {
    explicit Run(Environment& outside) : environment(outside), linker(outside) {}

    Environment& environment;
    Linker linker;
    Batch batch;
    std::size_t depth = 0;
    /// Whether the outermost script is a closed vproc.
    bool is_closed = false;
    /// That of the innermost loop that is recording a pass with one, or null.
    SymbolicCounter* symbolic_counter = nullptr;

    /// Counts all that may have had an effect beyond its value, or given another next time.
    std::size_t effects = 0;
    /// Whether Tcl code has run since the linker last looked at the commands.
    bool is_linker_stale = false;

    /// The linker, without what Tcl code may have outdated.
    Linker& fresh_linker() {
        if (std::exchange(is_linker_stale, false)) {
            linker.forget(depth > 0 || is_closed);
        }
        return linker;
    }

    /// Counts a pass or a call, and now and then lets Tcl interrupt.
    void tick() {
        if (++ticks_ >= ticks_per_check_) {
            check_interrupt();
        }
    }
    void check_interrupt();

private:
    std::size_t ticks_ = 0;
    std::size_t ticks_per_check_ = 1;
    std::chrono::steady_clock::time_point last_check_;
};

/// Runs a script and gives its last statement's value. Whatever happens, the work of the statements
/// that ran is queued before this returns, and `line` is that of the last of them.
Value run_script(const Script& script, Environment& environment, std::size_t& line);

/// One run of a script, or of a vproc that it calls. Statements are in execute.cpp, assignments in
/// assignments.cpp, expressions in evaluate.cpp, keys in items.cpp and calls in calls.cpp.
class Evaluator {
public:
    /// With `linked`, the script is closed.
    Evaluator(Run& run, const Script& script, const Linked* linked, std::size_t& line);

    Frame& frame() { return frame_; }

    /// Gives the last statement's value. `is_outermost` says that a flush follows.
    Value run(bool is_outermost);

private:
    /// What follows a statement.
    struct Context {
        /// Whether its value is the script's.
        bool gives_result = false;
        /// The flush that comes next, if nothing can merge with the statement.
        void (Batch::*flush)(std::string_view, const Array*) = nullptr;
    };

    Flow execute(std::span<const Statement> body, Context context);
    Flow execute(const ExpressionPtr& expression, Context context);
    Flow execute(const Assignment& assignment, Context context);
    Flow execute(const ForRange& loop, Context context);
    Flow execute(const ForEach& loop, Context context);
    Flow execute(const While& loop, Context context);
    Flow execute(const ParFor& loop, Context context);
    Flow execute(const If& conditional, Context context);
    Flow execute(const Jump& jump, Context context);

    /// Runs the rest of a block.
    Flow resume(const Statements& body, std::span<const Position> from, Context context);

    void enter_loop(const Array* items = nullptr);
    /// These run a loop to its end. With `from`, they first finish the pass that is under way.
    Flow count(const ForRange& loop, Counter counter, Path from);
    Flow repeat(const While& loop, Path from);
    /// Runs one pass of a loop; gives what the loop ends with, or nothing if it goes on.
    std::optional<Flow> pass(const Statements& body, const Path& from, bool flushes = true);
    Counter counter_for(const Subscript& range);
    bool holds(const Expression& condition);

    Value store(const Target& target, const Operation* operation, Value value, Context context);
    void share_out(const Assignment& assignment, const Value& value);

    Value store_in_item(const Target& target, const Operation* operation, Value value);
    Value tcl_array_element(const Symbol& symbol, const std::optional<List>& entries);
    Value store_item(const Symbol& symbol, std::vector<std::string> keys,
                     const Operation* operation, Value value);
    Value change_item(const Symbol& symbol, std::vector<std::string> keys,
                      const std::function<void(Array&)>& change);

    Value evaluate(const Expression& expression);
    Value evaluate(const Value& constant);
    Value evaluate(const Variable& variable);
    Value evaluate(const Indexing& indexing);
    Value indexed_part(const Indexing& indexing);
    Value evaluate(const FunctionCall& call);
    Value evaluate(const Unary& unary);
    Value evaluate(const Chain& chain);
    std::vector<Index> evaluate(const std::vector<Subscript>& subscripts);
    /// The values of subscripts of which none is a range. They may be keys.
    std::optional<List> entries(const std::vector<Subscript>& subscripts);
    std::vector<Index> indices_from(const std::optional<List>& entries,
                                    const std::vector<Subscript>& subscripts);

    /// As `evaluate`, but the result of `list` or of a vproc may be a List of deferred arrays.
    Value evaluate_items(const Expression& expression);
    Value call(const FunctionCall& call, bool keeps_items);
    Value call_function(const FunctionCall& call);
    Value call_procedure(const FunctionCall& call, const Linked& callee);
    Value call_command(const FunctionCall& call, Environment::Command command);
    Value argument_for(const NameParameters& names, std::size_t place, const Expression& argument);
    List arguments_of(const FunctionCall& call);
    std::vector<NamedArgument> named_arguments(const FunctionCall& call, const Builtin* builtin);

    Run& run_;
    const Script& script_;
    const Dialect& dialect_;
    const Linked* linked_;
    Caller caller_;
    Frame frame_;
    Value result_;
    std::size_t& line_;
};

Error zero_loop_step();

/// A subscript that is not a range.
Index index_from(const Value& value);

/// Whether subscripts that have these entries are the key of a dict.
bool is_key(const std::vector<Subscript>& subscripts, const std::optional<List>& entries);
std::string key_from(const std::optional<List>& entries);

/// `array[indices] = value`, or with an operation, `+=` and its kin.
void write_part(Array& array, std::vector<Index> indices, const Operation* operation, Value value);

/// What a trace says of the kernels at the end of a loop's body or of a script.
inline constexpr std::string_view at_block_end = "the block ends";

/// The same for `at(array, positions...)`.
void write_points(Array& array, const List& positions, const Operation* operation, Value value);

/// The value as Tcl would get it.
Foreign export_items(Run& run, const Value& value);

/// Has the batch compute the deferred arrays in a value too, at its next flush.
void add_to_batch(Batch& batch, const Value& value);

}  // namespace pinion
