#pragma once

// What a piece of a script does with its variables.

#include <functional>

#include "lang/parse/syntax.hpp"

namespace pinion::compile {

using VisitExpression = std::function<void(const Expression&)>;

/// These visit the expressions that are directly in their argument, in the order in which they run.
void for_each_operand(const Expression& expression, const VisitExpression& visit);
void for_each_operand(const std::vector<Subscript>& subscripts, const VisitExpression& visit);
void for_each_operand(const Subscript& subscript, const VisitExpression& visit);
void for_each_operand(const Assignment& assignment, const VisitExpression& visit);

/// Null unless the expression is just a variable.
const Symbol* symbol_of(const Expression& expression);

/// A statement that brings terms into a total: `s += e`, `s = s - e`, `s = max(s, e)` and their
/// kin.
struct Contribution {
    struct Part {
        const Expression* value;
        bool is_subtracted = false;
    };

    const Symbol* total;
    const Operation* operation;
    std::vector<Part> parts;
};

std::optional<Contribution> as_contribution(const Assignment& assignment);

/// How often the code mentions a variable in each way.
struct Usage {
    std::size_t reads = 0;
    /// As the target of `=` or the counter of a loop, as that of `+=` and its kin, and with
    /// subscripts.
    std::size_t replacements = 0;
    std::size_t updates = 0;
    std::size_t writes = 0;
    /// Those of all these that are by `+=` or `-=`.
    std::size_t additions = 0;
    /// Whether a write is at a position that a variable gives, as those that fill a table are.
    bool is_filled = false;

    /// The contributions to it, the reads that are part of them, and their operation if they have
    /// one.
    std::size_t contributions = 0;
    std::size_t own_reads = 0;
    const Operation* operation = nullptr;

    /// That of the first change.
    std::size_t line = 0;

    std::size_t changes() const { return replacements + updates + writes; }
    bool is_total() const {
        return operation != nullptr && contributions == changes() && reads == own_reads;
    }
};

class Survey {
public:
    explicit Survey(const Script& script) : usages_(script.symbols.size()) {}

    const Usage& operator[](const Symbol& symbol) const { return usages_[symbol.slot]; }
    bool has_continue() const { return has_continue_; }

    Survey& add(const Statements& body);
    Survey& add(const Expression& expression);
    Survey& add_counter(const Symbol& symbol);

private:
    void add(const Statement& statement);
    void add(const Assignment& assignment);
    Usage& changing(const Symbol& symbol);

    std::vector<Usage> usages_;
    std::size_t line_ = 0;
    bool has_continue_ = false;
};

}  // namespace pinion::compile
