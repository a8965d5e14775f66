#pragma once

// The syntax tree of a `vexpr` script.

#include <memory>
#include <variant>
#include <vector>

#include "array/operations/operation.hpp"
#include "base/ref.hpp"
#include "lang/functions/function_table.hpp"
#include "lang/parse/suggestion.hpp"

namespace pinion {

struct Expression;
struct Statement;
using ExpressionPtr = std::unique_ptr<Expression>;
using Statements = std::vector<Statement>;

/// Whose variables a script uses: those of the caller of `vexpr`, or the locals of a `vproc`.
enum class Scope : std::uint8_t { caller, procedure };

/// Makes a value of the scripting language from text.
using MakeText = Foreign (*)(std::string_view text);

/// A variable that the script names.
struct Symbol {
    Foreign name;
    /// Its place among the script's symbols.
    std::size_t slot;
    /// Whether its name has no namespace.
    bool is_local;
    /// Whether some statement assigns to a part of it.
    bool is_written_in_part = false;
    /// What the name means while no variable has it, as `pi` does; or null.
    const KnownName* known = nullptr;
};

/// One mention of a variable.
struct Variable {
    const Symbol* symbol;
    /// Whether it is a local of a `vproc`, whose value nothing reads after this.
    bool is_last = false;
};

/// The variables that a pass of a loop may read before it has set them.
using LoopInputs = std::optional<std::vector<const Symbol*>>;

/// `start`, or `start:stop:step` with any of them left out.
struct Subscript {
    ExpressionPtr start;
    ExpressionPtr stop;
    ExpressionPtr step;
    bool is_slice = false;
    /// Whether each end is written with a leading minus.
    bool starts_from_back = false;
    bool stops_from_back = false;
    /// Whether it is text in quotes, and so a key even if it looks like a number.
    bool is_quoted = false;
};

struct Indexing {
    ExpressionPtr base;
    std::vector<Subscript> subscripts;
};

struct FunctionCall {
    struct Named {
        std::string name;
        ExpressionPtr value;
    };

    Foreign name;
    /// The row of that name, which a user's command may still hide.
    const Builtin* builtin;
    std::vector<ExpressionPtr> arguments;
    std::vector<Named> named;
    /// Its place among the script's calls.
    std::size_t site = 0;
};

struct Unary {
    /// That of the function that does the same, or else its symbol.
    std::string_view name;
    Value (*apply)(const Value& operand, const Dialect& dialect);
    ExpressionPtr operand;
};

/// Operators of one precedence, applied from the left. A long sum is not a deep tree.
struct Chain {
    struct Link {
        std::string_view symbol;
        Value (*apply)(const Value& left, const Value& right, const Dialect& dialect);
        ExpressionPtr operand;
    };

    ExpressionPtr first;
    std::vector<Link> links;
};

struct Expression {
    std::variant<Value, Variable, Indexing, FunctionCall, Unary, Chain> form;
};

struct Target {
    Variable variable;
    std::vector<Subscript> subscripts;
    /// The keys of `t["a"]["b"][i]` but for the last brackets, which are the subscripts.
    std::vector<std::vector<Subscript>> path;
    /// Whether it is `at(variable, subscripts...)`.
    bool is_points = false;
};

struct Assignment {
    /// Several targets share out the items of the value.
    std::vector<Target> targets;
    /// The operation of `+=` and the like; null for `=`.
    const Operation* operation = nullptr;
    /// For `*=`, whose value must be a scalar: with any other, `*` is not elementwise.
    bool needs_scalar = false;
    ExpressionPtr value;
};

/// What the runs of a loop have found out about compiling it.
struct LoopMemory {
    /// The passes to walk before the next try. A loop is not worth compiling for fewer.
    std::uint32_t passes_to_wait = 8;
    Ref<Counted> compiled;
};

struct ForRange {
    Variable counter;
    Subscript range;
    Statements body;
    LoopInputs inputs;
    mutable LoopMemory memory;
};

struct ForEach {
    Variable item;
    ExpressionPtr items;
    Statements body;
    LoopInputs inputs;
    mutable LoopMemory memory;
};

struct While {
    ExpressionPtr condition;
    Statements body;
    LoopInputs inputs;
    mutable LoopMemory memory;
};

struct ParFor {
    struct Count {
        Variable counter;
        Subscript range;
    };

    std::vector<Count> counts;
    Statements body;
    LoopInputs inputs;
    /// The variables whose values something after it may read.
    std::vector<const Symbol*> read_later;
    mutable Ref<Counted> compiled;
};

struct If {
    struct Branch {
        /// Null for `else`.
        ExpressionPtr condition;
        Statements body;
    };

    std::vector<Branch> branches;
};

/// How a statement ends.
enum class Flow : std::uint8_t { next, break_loop, continue_loop, leave };

/// `break()` or `continue()` inside a loop, or `return(value)` inside a `vproc`. Anywhere else
/// they are calls of the Tcl commands.
struct Jump {
    Flow flow;
    ExpressionPtr value;
};

struct Statement {
    std::variant<ExpressionPtr, Assignment, ForRange, ForEach, While, ParFor, If, Jump> form;
    std::size_t line = 0;
};

struct Script final : Counted {
    std::string source;
    const Dialect* dialect = nullptr;
    Scope scope = Scope::caller;
    std::vector<std::unique_ptr<Symbol>> symbols;
    std::vector<const FunctionCall*> calls;
    Statements body;
};

}  // namespace pinion
