#include "lang/parse/parser.hpp"

#include <algorithm>

#include "array/operations/table.hpp"
#include "lang/parse/analysis.hpp"
#include "lang/parse/expression_parser.hpp"

namespace pinion {
namespace {

struct AssignmentOperator {
    std::string_view symbol;
    const Operation* operation;
};

constexpr AssignmentOperator assignment_operators[] = {
    {"=", nullptr},         {"+=", &op::add},       {".+=", &op::add},      {"-=", &op::subtract},
    {".-=", &op::subtract}, {"*=", &op::multiply},  {".*=", &op::multiply}, {"/=", &op::divide},
    {"./=", &op::divide},   {"%=", &op::remainder}, {"^=", &op::power},     {".^=", &op::power},
    {"**=", &op::power},    {".**=", &op::power},
};

class Parser : private ExpressionParser {
public:
    Parser(Script& script, Scope scope, const FunctionTable& functions, MakeText make_text)
        : ExpressionParser(script, functions, make_text),
          scope_(scope),
          counted_to_(script.source.data()) {}

    Statements script() {
        Statements body = statements();
        if (peek().type != Token::Type::end) {
            fail_at(peek(), "this brace closes nothing");
        }
        return body;
    }

private:
    bool at_separator() const { return peek().type == Token::Type::newline || at(";"); }
    bool at_block_end() const { return peek().type == Token::Type::end || at("}"); }

    std::size_t current_line() {
        const char* const place = peek().text.data();
        line_ += static_cast<std::size_t>(std::count(counted_to_, place, '\n'));
        counted_to_ = place;
        return line_;
    }

    Statements statements() {
        Statements body;
        const Token* previous = nullptr;
        for (bool follows_line = !skip_separators(); !at_block_end();) {
            const Token& first = peek();
            const std::size_t line = current_line();
            Statement next = statement();
            next.line = line;
            if (!at_separator() && !at_block_end()) {
                fail_expecting("an operator or the end of the statement");
            }
            const bool may_continue = std::exchange(follows_line, !skip_separators());
            if (may_continue && previous != nullptr &&
                reads_as_rest(body.back(), *previous, first)) {
                fail_at(first,
                        fmt::format("this line does not continue the one above: to do so, end "
                                    "that with the \"{}\"; or else put this in parentheses",
                                    first.text));
            }
            body.push_back(std::move(next));
            previous = &first;
        }
        return body;
    }

    // Gives whether there was a semicolon among them.
    bool skip_separators() {
        bool has_semicolon = false;
        while (at_separator()) {
            has_semicolon = advance().text == ";" || has_semicolon;
        }
        return has_semicolon;
    }

    // Whether the statement just parsed, from `first` on, looks like the rest of the one `above`,
    // which starts at `start`. A line such as `-y` that gives the result from the `y` set above
    // does not.
    bool reads_as_rest(const Statement& above, const Token& start, const Token& first) const {
        const auto* assignment = std::get_if<Assignment>(&above.form);
        const bool is_open =
            assignment != nullptr || std::holds_alternative<ExpressionPtr>(above.form);
        if (dialect_.allows_misleading_syntax || !is_open ||
            (first.text != "-" && first.text != "+")) {
            return false;
        }
        const Token* const operand = &first + 1;
        const bool is_attached = first.text == "-" && operand->text.data() == first.text.data() + 1;
        const auto is_target = [&](const Token& token) { return token.text == start.text; };
        const bool uses_line_above =
            assignment == nullptr || std::any_of(operand, &peek(), is_target);
        const bool gives_result = at_block_end() && loops_ == 0;
        return !(gives_result && is_attached && uses_line_above &&
                 column_of(first) <= column_of(start));
    }

    std::size_t column_of(const Token& token) const {
        const std::string_view before(source_.data(), token.text.data());
        return before.size() - (before.rfind('\n') + 1);
    }

    Statements block() {
        const Nesting nesting(*this);
        expect("{");
        Statements body = statements();
        expect("}");
        return body;
    }

    // Keywords are not reserved: `if = 1` and `while - 1` use variables.
    bool at_keyword(std::string_view keyword) const {
        if (!at(keyword) || !starts_expression(peek(1))) {
            return false;
        }
        std::size_t ahead = 1;
        if (at("-", 1) || at("+", 1)) {
            while (!at("{", ahead) && !at(";", ahead) && !at("\n", ahead) && !at("", ahead)) {
                ++ahead;
            }
            return at("{", ahead);
        }
        return true;
    }

    Statement statement() {
        if (at("for") && peek(1).type == Token::Type::name) {
            return in_loop([&] { return for_loop(); });
        }
        if (at("parfor") && peek(1).type == Token::Type::name) {
            return in_loop([&] { return parallel_loop(); });
        }
        if (at_keyword("while")) {
            return in_loop([&] { return Statement{While{expression(), block()}}; });
        }
        if (at_keyword("if")) {
            return {conditional()};
        }
        const Token& first = peek();
        ExpressionPtr value = expression();
        if (at(",") || find_assignment_operator() != nullptr) {
            return {assignment(first, std::move(value))};
        }
        return jump_or_expression(first, std::move(value));
    }

    template <class Parse>
    Statement in_loop(const Parse& parse_loop) {
        advance();
        ++loops_;
        Statement loop = parse_loop();
        --loops_;
        return loop;
    }

    Statement for_loop() {
        const Variable variable = mention(advance().text);
        expect("=");
        const Token& first = peek();
        Subscript range = subscript();
        if (!range.is_slice) {
            return {ForEach{variable, std::move(range.start), block()}};
        }
        check_range(first, range);
        return {ForRange{variable, std::move(range), block()}};
    }

    void check_range(const Token& first, const Subscript& range) const {
        if (!range.start || !range.stop) {
            fail_at(first, "a loop's range needs both of its ends");
        }
    }

    Statement parallel_loop() {
        constexpr std::size_t most_counters = 3;
        ParFor loop;
        do {
            if (peek().type != Token::Type::name) {
                fail_expecting("the name of a counter");
            }
            const Token& name = advance();
            const Variable counter = mention(name.text);
            const auto is_same = [&](const ParFor::Count& count) {
                return count.counter.symbol == counter.symbol;
            };
            if (loop.counts.size() == most_counters || std::ranges::any_of(loop.counts, is_same)) {
                fail_at(name, "parfor takes up to three counters, which must differ");
            }
            expect("=");
            const Token& first = peek();
            check_range(first, loop.counts.emplace_back(ParFor::Count{counter, subscript()}).range);
        } while (accept(","));
        loop.body = block();
        return {std::move(loop)};
    }

    // Gives the condition of the next branch, which is null for `else`; or nothing if none follows.
    std::optional<ExpressionPtr> next_branch() {
        std::size_t ahead = 0;
        while (peek(ahead).type == Token::Type::newline) {
            ++ahead;
        }
        const bool is_else = at("else", ahead) && (at("{", ahead + 1) || at("if", ahead + 1));
        if (!is_else && !(at("elseif", ahead) && starts_expression(peek(ahead + 1)))) {
            return std::nullopt;
        }
        skip_newlines();
        advance();
        return !is_else || accept("if") ? expression() : nullptr;
    }

    If conditional() {
        advance();
        If result;
        for (std::optional<ExpressionPtr> condition = expression(); condition;) {
            const bool is_last = *condition == nullptr;
            result.branches.push_back({std::move(*condition), block()});
            condition = is_last ? std::nullopt : next_branch();
        }
        return result;
    }

    const AssignmentOperator* find_assignment_operator() const {
        for (const AssignmentOperator& candidate : assignment_operators) {
            if (at(candidate.symbol)) {
                return &candidate;
            }
        }
        return nullptr;
    }

    Target target(const Token& first, ExpressionPtr parsed) const {
        if (const auto* variable = std::get_if<Variable>(&parsed->form)) {
            return {*variable, {}};
        }
        auto* call = std::get_if<FunctionCall>(&parsed->form);
        if (call != nullptr && first.text == "at" && call->arguments.size() > 1 &&
            call->named.empty()) {
            std::vector<Subscript> positions(call->arguments.size() - 1);
            for (std::size_t i = 0; i < positions.size(); ++i) {
                positions[i].start = std::move(call->arguments[i + 1]);
            }
            Target points = part_of(first, std::move(call->arguments[0]), std::move(positions));
            points.is_points = true;
            return points;
        }
        auto* indexing = std::get_if<Indexing>(&parsed->form);
        if (indexing == nullptr) {
            fail_at(first, "only a variable, or a slice of one, can be assigned to");
        }
        return part_of(first, std::move(indexing->base), std::move(indexing->subscripts));
    }

    Target part_of(const Token& first, ExpressionPtr whole,
                   std::vector<Subscript> subscripts) const {
        Target result = target(first, std::move(whole));
        if (result.is_points || std::ranges::any_of(result.subscripts, &Subscript::is_slice)) {
            fail_at(first, "only a variable, or a slice of one, can be assigned to");
        }
        if (!result.subscripts.empty()) {
            result.path.push_back(std::move(result.subscripts));
        }
        result.subscripts = std::move(subscripts);
        return result;
    }

    Assignment assignment(const Token& first, ExpressionPtr first_target) {
        Assignment result;
        result.targets.push_back(target(first, std::move(first_target)));
        while (accept(",")) {
            const Token& start = peek();
            result.targets.push_back(target(start, expression()));
        }
        const AssignmentOperator* found = find_assignment_operator();
        if (found == nullptr || (found->operation != nullptr && result.targets.size() > 1)) {
            fail_expecting("\"=\"");
        }
        advance();
        skip_newlines();
        result.operation = found->operation;
        result.needs_scalar = found->symbol == "*=";
        result.value = expression();
        return result;
    }

    Statement jump_or_expression(const Token& first, ExpressionPtr value) const {
        auto* call = std::get_if<FunctionCall>(&value->form);
        if (call != nullptr && call->named.empty()) {
            if (loops_ > 0 && call->arguments.empty() &&
                (first.text == "break" || first.text == "continue")) {
                return {Jump{first.text == "break" ? Flow::break_loop : Flow::continue_loop}};
            }
            if (scope_ == Scope::procedure && first.text == "return" &&
                call->arguments.size() == 1) {
                return {Jump{Flow::leave, std::move(call->arguments[0])}};
            }
        }
        return {std::move(value)};
    }

    Scope scope_;
    /// The loops around the current token.
    std::size_t loops_ = 0;
    std::size_t line_ = 1;
    const char* counted_to_;
};

}  // namespace

Ref<Script> parse(std::string_view source, Scope scope, const Dialect& dialect,
                  const FunctionTable& functions, MakeText make_text) {
    Ref<Script> script = make_ref<Script>();
    script->source = source;
    script->dialect = &dialect;
    script->scope = scope;
    script->body = Parser(*script, scope, functions, make_text).script();
    analyse(*script);
    return script;
}

}  // namespace pinion
