#pragma once

#include <map>
#include <set>

#include "array/reduce/reduce.hpp"
#include "array/routine/views.hpp"
#include "lang/compile/imports.hpp"
#include "lang/compile/locals.hpp"
#include "lang/compile/survey.hpp"

namespace pinion::compile {

/// The statement that an exit belongs to.
struct Place {
    /// As a `Position`, but with registers.
    struct Step {
        std::size_t statement;
        std::size_t branch = 0;
        Register last = routine::none;
        Register step = routine::none;
    };
    /// A line of the script, or of the vproc of that name.
    struct Line {
        std::optional<Foreign> callee;
        std::size_t number;
    };

    /// From the body of the loop that is compiled. The statement may be one past a block's last.
    std::vector<Step> path;
    /// From the outermost call in.
    std::vector<Line> lines;

    /// As in `line 3 of "f"`.
    std::string describe() const;

    /// Throws the error as if it came from there. `line` gets that of the script.
    [[noreturn]] void raise(const Error& error, Environment& environment, std::size_t* line) const;
};

/// Thrown for code that is not to be compiled at all.
struct Refusal {
    Error error;
    Place place;
};

/// Thrown where a parallel routine gives a target or a total a value that its type does not hold.
struct Widening {
    const Symbol* target;
    DType type;
};

/// What earlier tries have found that the targets of a parallel routine need.
struct Adjustments {
    std::map<const Symbol*, DType> widened;
    std::set<const Symbol*> tallied;
};

/// A part of a total: an input and an output of a parallel routine.
struct TotalPart {
    const Symbol* total;
    Reduction reduction;
    Register value;
};

/// The registers that say where a routine's random numbers come from.
struct Randomness {
    Register key;
    /// In a serial routine the next block, and in a parallel one that of the first pass.
    Register block;
    /// In a serial routine, what `block` was before the statement at which it stopped.
    Register block_before = routine::none;
    bool is_used = false;

    void bind(routine::Registers& registers) const;
};

/// For the loops of a parallel routine whose counts are not known. A device takes some tenths of a
/// second over this many, and nothing can interrupt it.
inline constexpr std::int64_t most_uncounted_passes = 100'000'000;

/// Turns statements into a routine, with the vprocs that they call written out.
///
/// In a serial routine, a statement that cannot be compiled becomes an exit, and so does any check
/// that fails. Each statement makes all its checks before it changes anything, so the evaluator can
/// take over at its start, and raise the error itself.
///
/// Statements are in statements.cpp, loops in loops.cpp, assignments in stores.cpp, expressions in
/// expressions.cpp, calls of vprocs in inlining.cpp and those of functions in builtins.cpp.
class Lowerer {
public:
    using Local = Locals::Local;

    Lowerer(routine::Mode mode, const Surroundings& surroundings, Adjustments adjustments = {});

    routine::Builder& builder() { return builder_; }
    Locals& locals() { return locals_; }
    Imports& imports() { return imports_; }
    const std::vector<Place>& places() const { return places_; }
    const std::vector<TotalPart>& totals() const { return totals_; }
    const Randomness& randomness() const { return randomness_; }
    /// Why the first statement that became an exit did so; empty if none did.
    const std::string& remark() const { return remark_; }

    /// Whether the code takes the shape of a single value, or flips one, as if it were an array.
    bool has_measured_number() const { return has_measured_number_; }
    void note_measured(const Term& term) { has_measured_number_ |= term.is_scalar(); }

    /// Starts on a loop of the script. Its `own` variables become locals, and the others are
    /// imported.
    void enter_script(const Script& script, std::size_t line, Survey survey,
                      std::span<const Symbol* const> own);
    Local local_of(const Symbol& symbol) const { return *scope_->locals[symbol.slot]; }
    /// Gives such a local the value that the variable has outside. Gives whether that is a number.
    bool load_local(const Symbol& symbol);

    /// These write the outermost loop of a serial routine, from the start of a pass.
    void set_fuel(Register left, Register floor);
    void count(const ForRange& loop, Register first, Register last, Register step);
    void visit_items(const ForEach& loop, const Term& items, Register position);
    void repeat(const While& loop);
    /// Writes the end of a serial routine.
    void finish_serial();

    /// These write a parallel routine. `pass` tells one pass from another, from 0.
    void start_pass(Register pass);
    void lower_pass(const Statements& body);
    std::vector<Local> lower_call(const Foreign& name, const Procedure& procedure,
                                  std::vector<Term> arguments);

    /// Calls `write` for each way in which those may be set. What it cannot write becomes an exit.
    void for_each_form(std::span<const Local> reads, const std::function<void()>& write);

    Term evaluate(const Expression& expression);
    /// A number is also a list of one.
    Term as_array(Term term);
    /// The items of a list, or else the one value.
    std::vector<Term> evaluate_items(const Expression& expression);
    /// Null unless the expression calls one of Pinion's functions.
    const FunctionCall* as_builtin_call(const Expression& expression);
    Term draw(Draw kind, const routine::Sort& sort, Register choices);

private:
    using Join = Locals::Join;

    /// The script, or one call of a vproc.
    struct Scope {
        const Script& script;
        Environment::Space space;
        Survey survey;
        const Scope* caller = nullptr;
        /// Null for the script.
        const Procedure* procedure = nullptr;

        /// By the slot of the symbol. A parameter that is never changed is just its argument.
        std::vector<std::optional<Local>> locals;
        std::vector<std::optional<Term>> arguments;
        /// The results of the calls that are made ahead of their statement.
        std::map<const FunctionCall*, std::vector<Local>> results;

        Join* after_loop = nullptr;
        Join* after_pass = nullptr;
        Join* after_call = nullptr;
        std::vector<Local>* given = nullptr;
    };

    struct Loop {
        const Statements& body;
        /// Those that a pass may read before it sets them, beyond what the syntax tree has.
        std::vector<const Symbol*> inputs;
        /// All that it does with its variables.
        Survey survey;
        std::array<Register, 3> range{routine::none, routine::none, routine::none};
        /// Whether it is sure to end in reasonable time.
        bool is_bounded = false;
        /// These write what comes before each pass, and after it.
        std::function<void(Join& end)> test;
        std::function<void()> advance;
    };

    // statements.cpp
    void lower(const Statements& body, bool gives_result);
    void lower(const ExpressionPtr& expression, bool gives_result);
    void lower(const If& conditional, bool gives_result);
    void lower(const Jump& jump, bool gives_result);
    void lower(const ParFor& loop, bool gives_result);
    void jump_unless(const Expression& condition, Join& otherwise);
    void with_operands(const std::function<void(const VisitExpression&)>& for_each,
                       const std::function<void()>& write, std::vector<Local> reads = {});
    void attempt(const std::function<void()>& write);
    void fail(const routine::Failure& failure, bool is_certain);
    void note_place();
    /// Whether the evaluator could take over here, which it cannot inside a call.
    bool can_resume() const { return builder_.is_serial() && scope_->procedure == nullptr; }

    // loops.cpp
    void lower(const ForRange& loop, bool gives_result);
    void lower(const ForEach& loop, bool gives_result);
    void lower(const While& loop, bool gives_result);
    void lower(const Loop& loop);
    void lower_passes(const Loop& loop, Join& end, bool is_outermost);
    void end_pass(const Loop& loop, std::int64_t instructions, bool is_outermost);
    void check_range(Register first, Register last, Register step);
    void require_modest(Register number);
    Register known_count(const Expression& expression);
    void find_bound(const While& loop, Loop& passes);

    // stores.cpp
    void lower(const Assignment& assignment, bool gives_result);
    Local own_local(const Symbol& symbol) const;
    void contribute(const Contribution& contribution);
    void share_out(const Assignment& assignment);
    std::function<void()> prepare_store(const Target& target, const Operation* operation,
                                        Term value);
    std::function<void()> prepare_tally(const Symbol& symbol, Term place,
                                        const Operation& operation, Term value);
    void check_widening(const Symbol& target, DType from, DType to, bool is_updated) const;
    Term value_to_store(const Term& place, const Operation* operation, Term value);

    // expressions.cpp
    Term evaluate(const Value& constant);
    Term evaluate(const Variable& variable);
    Term evaluate(const Indexing& indexing);
    Term evaluate(const FunctionCall& call);
    Term evaluate(const Unary& unary);
    Term evaluate(const Chain& chain);
    std::vector<routine::IndexTerm> evaluate(const std::vector<Subscript>& subscripts);
    std::optional<Source> source_of(const Expression& expression) const;
    std::optional<Source> source_of(const Symbol& symbol) const;
    Imports::Import& import(const Source& source);
    Term read_import(const Source& source);
    const Operation& operation_named(std::string_view name) const;

    // inlining.cpp
    Callee resolve(const FunctionCall& call);
    std::vector<Term> items_of(const FunctionCall& call);
    void call_ahead(const Expression& expression);
    void find_reads(const Expression& expression, std::vector<Local>& reads) const;
    void write_out(const Foreign& name, const Procedure& procedure, std::vector<Term> arguments,
                   std::vector<Local>& results);
    void give(const std::vector<Term>& items, std::vector<Local>& results);
    Local declare(const Symbol& symbol);

    routine::Builder builder_;
    Locals locals_{builder_};
    Imports imports_;
    const Surroundings& surroundings_;
    Adjustments adjustments_;

    std::optional<Scope> script_scope_;
    Scope* scope_ = nullptr;
    /// Where it is.
    Place place_;
    std::vector<Place> places_;
    /// The branches and the forms that it is inside.
    std::size_t conditions_ = 0;
    std::string remark_;
    bool has_measured_number_ = false;

    std::vector<TotalPart> totals_;
    Randomness randomness_{};
    /// The key and the next block that the draws use.
    Register draw_key_ = routine::none;
    Register draw_block_ = routine::none;
    Register fuel_ = routine::none;
    Register fuel_floor_ = routine::none;
};

/// The result of one of Pinion's functions. `shape` may give several.
std::vector<Term> call_builtin(Lowerer& lowerer, const FunctionCall& call);

/// The vector of those single values.
Term vector_of(routine::Builder& builder, const std::vector<Term>& items);

/// For a list with `unknown_items`, where they matter.
Error mixed_items_error();

}  // namespace pinion::compile
