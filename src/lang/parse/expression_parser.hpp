#pragma once

#include <map>

#include "lang/parse/lexer.hpp"
#include "lang/parse/syntax.hpp"

namespace pinion {

/// Reads tokens and parses expressions. The parser of statements builds on it.
class ExpressionParser {
protected:
    ExpressionParser(Script& script, const FunctionTable& functions, MakeText make_text);

    /// Counts one level of nesting for as long as it lives.
    class Nesting {
    public:
        explicit Nesting(ExpressionParser& parser);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --depth_; }

    private:
        std::size_t& depth_;
    };

    const Token& peek(std::size_t ahead = 0) const;
    const Token& advance();
    /// Whether the token is this symbol or name.
    bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
    bool accept(std::string_view text);
    void expect(std::string_view text);
    void skip_newlines();
    [[noreturn]] void fail_at(const Token& token, std::string_view problem) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

    bool starts_expression(const Token& token) const;
    ExpressionPtr expression();
    Subscript subscript();
    Variable mention(std::string_view name);

    std::string_view source_;
    const Dialect& dialect_;

private:
    bool at_leading_minus() const;
    ExpressionPtr chain(int level);
    ExpressionPtr operand(int level);
    ExpressionPtr prefixed(int level);
    ExpressionPtr postfixed();
    ExpressionPtr primary();
    ExpressionPtr array_literal();
    ExpressionPtr call(const Token& name);
    template <class Item>
    void bracketed_list(std::string_view close, const Item& item);

    Script& script_;
    std::map<std::string_view, const Symbol*> symbols_;
    const FunctionTable& functions_;
    MakeText make_text_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    std::size_t depth_ = 0;
    /// Inside brackets, a line break means nothing.
    std::size_t open_brackets_ = 0;
};

}  // namespace pinion
